import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { listedIn, readDatabase, writeDatabase } from './database';
import { readFiles, ROOT, scratchFolder, writeFiles } from './files';

export const OTHER_KEYS = { 'workbench.panel.position': 'bottom', draft: 'naïve ✓' };

function storageIdOf(project) {
  const { ino, birthtime, birthtimeMs } = fs.statSync(project);
  const salt = { linux: ino, darwin: birthtime.getTime(), win32: Math.floor(birthtimeMs) }[process.platform];
  const spelled = project.replace(/^\w:/, (drive) => drive.toLowerCase());
  return createHash('md5')
    .update(spelled + salt)
    .digest('hex');
}

/** A desktop editor's user-data folder in a scratch home, and the built command line aimed at it. */
export class Profile {
  home = scratchFolder();
  userData = path.join(this.home, 'Code');
  tasks = path.join(this.userData, 'User', 'globalStorage', 'rooveterinaryinc.roo-cline', 'tasks');

  /** A workspace with these chat files. With `keys: null` it has no database. */
  async workspace(files = {}, { keys = {}, name = 'app', id, uri } = {}) {
    const project = path.join(this.home, 'projects', name);
    if (!uri) fs.mkdirSync(project, { recursive: true });
    id ??= storageIdOf(project);
    const root = path.join(this.userData, 'User', 'workspaceStorage', id);
    const [chats, database] = [path.join(root, 'chatSessions'), path.join(root, 'state.vscdb')];
    writeFiles(chats, files);
    writeFiles(root, { 'workspace.json': JSON.stringify({ folder: uri ?? pathToFileURL(project).href }) });
    if (keys) await writeDatabase(database, { ...OTHER_KEYS, ...keys });
    return {
      id,
      project,
      root,
      chats,
      database,
      files: () => readFiles(chats),
      keys: () => readDatabase(database),
      listed: () => listedIn(database),
    };
  }

  /** Every byte that is the editor's or another extension's. */
  editorFiles() {
    return readFiles(path.join(this.userData, 'User'));
  }

  ownPath(...parts) {
    return path.join(this.userData, 'chat-rescue', ...parts);
  }

  spawn(args, { env = {}, node = [], program = process.execPath } = {}) {
    const command = [...node, path.join(ROOT, 'dist', 'cli.js'), '--user-data-dir', this.userData, ...args];
    return spawn(program, command, { cwd: this.home, env: { HOME: this.home, USERPROFILE: this.home, ...env } });
  }

  /** Runs the command line, and checks its exit code unless that is given as null. */
  async run(args = [], { code = 0, input = '', ...options } = {}) {
    const child = this.spawn(args, options);
    child.stdin.end(input);
    const [out, err, [exitCode, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    if (code !== null) assert.equal(exitCode, code, `${args.join(' ')}\n${out}${err}`);
    assert.doesNotMatch(err, /\n\s+at /, 'a stack trace reached the user');
    return { out, err, code: exitCode, signal };
  }

  repair(args = [], options) {
    return this.run(['--apply', '--yes', ...args], options);
  }

  async json(args, options) {
    return JSON.parse((await this.run([...args, '--json'], options)).out);
  }

  async states(...args) {
    const { sessions } = await this.json(['sessions', '--show-all', ...args]);
    return Object.fromEntries(sessions.map(({ id, state }) => [id, state]));
  }
}
