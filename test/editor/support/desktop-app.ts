import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { writeDatabase } from '../../support/database';
import { eventually } from '../../support/wait';

/** What the desktop app has and code-server lacks: databases, and a process that holds `code.lock` until it quits. */
export class DesktopApp {
  static async around(editor, keys = {}) {
    editor.disguiseAsDesktop();
    const app = Object.assign(new DesktopApp(), {
      userData: editor.userData,
      database: path.join(editor.chatFolder(), '..', 'state.vscdb'),
      globalDatabase: path.join(editor.userData, 'User', 'globalStorage', 'state.vscdb'),
    });
    await writeDatabase(app.database, keys);
    await writeDatabase(app.globalDatabase, {});
    return app.start();
  }

  /** The process ends with the tests at the latest, since it waits for their end of a pipe. */
  start() {
    this.process = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    for (const handle of [this.process, ...this.process.stdio]) handle.unref();
    fs.writeFileSync(path.join(this.userData, 'code.lock'), String(this.process.pid));
    return this;
  }

  /** Returns once the helper has applied every pending fix. */
  async quit(...windows) {
    for (const { page } of windows) await page.goto('about:blank');
    fs.rmSync(path.join(this.userData, 'code.lock'));
    this.process.kill();
    await eventually(() => assert.deepEqual(fs.readdirSync(path.join(this.userData, 'chat-rescue', 'pending')), []));
  }
}
