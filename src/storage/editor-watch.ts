import fs from 'node:fs';
import path from 'node:path';
import { NotNowError } from '../model/errors';
import { readEditorRecord, recentlyClosingPid } from './editor-record';
import { namesIn, readText } from './files';
import { isAlive } from './processes';
import { globalStorage, isFlatpakPath, isServerPath, workspaceStorage } from './user-data';

export const SERVER_HAS_NO_DATABASE =
  'This is a server’s data folder. Its chat index is kept in the browser, where only the editor can change it. ' +
  'Run “Repair chat index” in the editor.';

const SERVER_WORKSPACE_ID = /^-?[\da-f]{1,8}(?:-\d+)?$/;

/** Whether this is the data folder of an editor that runs in a browser or serves a remote window. */
export function isServer(userData: string): boolean {
  if (fs.existsSync(path.join(globalStorage(userData), 'state.vscdb'))) return false;
  if (isServerPath(userData) || readEditorRecord(userData)?.inBrowser) return true;
  const ids = namesIn(workspaceStorage(userData));
  return (
    (['Machine', 'coder.json'].some((name) => fs.existsSync(path.join(userData, name))) ||
      ids.some((id) => SERVER_WORKSPACE_ID.test(id))) &&
    !ids.some((id) => fs.existsSync(path.join(workspaceStorage(userData), id, 'state.vscdb')))
  );
}

/**
 * Tells whether the editor may still write. The app removes `code.lock` when it starts to quit and writes its
 * database after that, so a process that was once seen in the lock counts until it is gone.
 */
export class EditorWatch {
  readonly isServer: boolean;
  private readonly lock: string;
  private readonly seen = new Set<number>();

  constructor(
    readonly userData: string,
    knownPid?: number,
    inBrowser = false,
  ) {
    this.isServer = inBrowser || isServer(userData);
    this.lock = path.join(userData, 'code.lock');
    for (const pid of [recentlyClosingPid(userData), knownPid]) if (pid) this.seen.add(pid);
    this.isRunning();
  }

  /** The process of the app's newest run, where it runs and can be told. The run before it may still be quitting. */
  get pid(): number | undefined {
    return this.isRunning() ? [...this.seen].at(-1) : undefined;
  }

  isRunning(): boolean {
    if (this.isServer) return true;
    const lock = readText(this.lock)?.trim();
    // A lock is empty for a moment at start-up, and a process id from inside a Flatpak means nothing outside it.
    if (lock !== undefined && (!/^[1-9]\d*$/.test(lock) || isFlatpakPath(this.userData))) return true;
    if (lock !== undefined) this.seen.add(Number(lock));
    for (const pid of this.seen) if (!isAlive(pid)) this.seen.delete(pid);
    return this.seen.size > 0;
  }

  get whyNotNow(): string {
    if (this.isServer) return SERVER_HAS_NO_DATABASE;
    return (
      'The editor is running and would overwrite the change. Quit it completely first. ' +
      `If it is not running, a crash left ${this.lock} behind: start and quit the editor once.`
    );
  }

  assertClosed(): void {
    if (this.isRunning()) throw new NotNowError(this.whyNotNow);
  }
}
