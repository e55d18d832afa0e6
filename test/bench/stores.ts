import fs from 'node:fs';
import path from 'node:path';
import { first, idOf, lines, session, START, turn } from '../support/chats';
import { writeDatabase } from '../support/database';
import { scratchFolder, writeFiles } from '../support/files';
import { entriesFor } from '../support/properties';

const WORDS = 'the index holds a "stale" entry → café const value = await read(path); { } src\\app.ts fix test'.split(
  ' ',
);

/** A small generator with a fixed seed, so that every run gets the same stores. */
function randomFrom(seed) {
  return (below) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) % 65_521) % below;
}

/** Answers of about 80 KB, as large as Copilot's are on average. */
export function inventedAnswers() {
  const random = randomFrom(1);
  const text = (rows) =>
    Array.from({ length: rows }, () => Array.from({ length: 10 }, () => WORDS[random(WORDS.length)]).join(' ')).join(
      '\n',
    );
  const call = (n) => ({
    kind: 'toolInvocationSerialized',
    invocationMessage: {
      value: `Reading file ${n}`,
      supportHtml: false,
      uris: { a: { $mid: 1, path: `/app/${n}.ts`, scheme: 'file' } },
    },
    isComplete: true,
    resultDetails: { input: text(2), output: [{ isText: true, value: text(random(80)) }] },
  });
  return Array.from({ length: 50 }, () => {
    const calls = Array.from({ length: 1 + random(21) }, (_, n) => n);
    const rounds = calls.map(() =>
      Array.from({ length: 8 }, () => ({ type: 2, priority: random(999), text: text(7), references: [] })),
    );
    return { response: calls.flatMap((n) => [call(n), { value: text(random(24)) }]), result: { metadata: { rounds } } };
  });
}

/** The turns of real chats, from a folder of files that "Chat: Export Chat" wrote. */
export function exportedAnswers(folder) {
  const exports = fs.readdirSync(folder).map((name) => JSON.parse(fs.readFileSync(path.join(folder, name), 'utf8')));
  return exports
    .flatMap(({ requests }) => requests)
    .map(({ requestId: _, message: __, timestamp: ___, ...answer }) => answer);
}

const WRITERS = {
  logs: (id, turns) => [
    'jsonl',
    lines(first(id), ...turns.flatMap((whole, n) => entriesFor({ whole, isStreamed: n % 2 === 0 }, n))),
  ],
  'compacted logs': (id, turns) => ['jsonl', lines(first(id, turns))],
  'flat files': (id, turns) => ['json', JSON.stringify(session(id, turns), undefined, 2)],
};
export const FORMS = Object.keys(WRITERS);
const MIXED = ['logs', 'logs', 'logs', 'compacted logs', 'flat files'];

export function writeChats(folder, { answers, chats, turns = 7, form, firstId = 0 }) {
  const random = randomFrom(firstId + 2);
  for (let n = firstId; n < firstId + chats; n++) {
    const made = Array.from({ length: turns }, (_, t) =>
      turn(`Question ${t} of chat ${n}`, START + n * 100_000 + t, answers[random(answers.length)]),
    );
    const [ending, text] = WRITERS[form ?? MIXED[n % MIXED.length]](idOf(n), made);
    writeFiles(folder, { [`${idOf(n)}.${ending}`]: text });
  }
}

/** A home folder with VS Code's data in its usual place, and no chat indexed. */
export async function makeHome({ workspaces = 1, ...chats }) {
  const home = scratchFolder();
  for (let n = 0; n < workspaces; n++) {
    const root = path.join(storageOf(home), String(n).padStart(32, 'a'));
    writeChats(path.join(root, 'chatSessions'), { ...chats, firstId: n * chats.chats });
    writeFiles(root, { 'workspace.json': JSON.stringify({ folder: `file:///projects/p${n}` }) });
  }
  await forgetRepairs(home);
  return home;
}

export function userDataOf(home) {
  return path.join(home, process.platform === 'darwin' ? 'Library/Application Support' : '.config', 'Code');
}

export function storageOf(home) {
  return path.join(userDataOf(home), 'User', 'workspaceStorage');
}

/** Empties every index, and removes the caches and backups of whichever tool ran last. */
export async function forgetRepairs(home) {
  fs.rmSync(path.join(userDataOf(home), 'chat-rescue'), { recursive: true, force: true });
  for (const root of fs.readdirSync(storageOf(home)).map((id) => path.join(storageOf(home), id))) {
    for (const name of fs.readdirSync(root).filter((name) => name.startsWith('state.vscdb')))
      fs.rmSync(path.join(root, name));
    await writeDatabase(path.join(root, 'state.vscdb'), { draft: 'text' });
  }
  settleDatabases(home);
}

/** Dates the databases back, as those of an editor that quit a while ago. */
export function settleDatabases(home) {
  const earlier = new Date(Date.now() - 60_000);
  for (const id of fs.readdirSync(storageOf(home)))
    fs.utimesSync(path.join(storageOf(home), id, 'state.vscdb'), earlier, earlier);
}

/** One compacted chat of about this size. */
export function writeGiantChat(file, id, answers, megabytes) {
  writeFiles(path.dirname(file), { [path.basename(file)]: lines(first(id)).slice(0, -']}}\n'.length) });
  for (let n = 0; fs.statSync(file).size < megabytes * 2 ** 20; n++) {
    fs.appendFileSync(
      file,
      (n > 0 ? ',' : '') + JSON.stringify(turn(`Question ${n}`, START + n, answers[n % answers.length])),
    );
  }
  fs.appendFileSync(file, ']}}\n');
}
