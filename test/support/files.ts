import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const ROOT = path.resolve(__dirname, '..', '..');

const scratchFolders = [];
process.on('exit', () =>
  scratchFolders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 })),
);

export function scratchFolder() {
  const folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'rescue-')));
  scratchFolders.push(folder);
  return folder;
}

/** Writes files by relative name. They are dated a minute ago, as files are that no one is still writing. */
export function writeFiles(folder, files) {
  fs.mkdirSync(folder, { recursive: true });
  const earlier = new Date(Date.now() - 60_000);
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    fs.utimesSync(file, earlier, earlier);
  }
}

/** Every file below a folder by relative name, with its bytes as Latin-1 so that a failed comparison is readable. */
export function readFiles(folder) {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }) : [];
  const files = names.filter((name) => fs.lstatSync(path.join(folder, name)).isFile()).sort();
  return Object.fromEntries(
    files.map((name) => [name.replaceAll(path.sep, '/'), fs.readFileSync(path.join(folder, name), 'latin1')]),
  );
}
