import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chatLog, entry, first, idOf, indexOf, lines, numberedChats, START } from '../support/chats';
import { DAMAGED_FILES } from '../support/damage';
import { INDEX_KEY, writeDatabase } from '../support/database';
import { promptsIn } from '../support/editor-model';
import { ROOT, writeFiles } from '../support/files';
import { OTHER_KEYS, Profile } from '../support/profile';
import { eventually } from '../support/wait';

const [A, B, C] = [1, 2, 3].map(idOf);
const withIndex = (...entries) => ({ keys: { [INDEX_KEY]: indexOf(...entries) } });
const entriesOf = async (workspace) => JSON.parse((await workspace.keys())[INDEX_KEY]).entries;

describe('Repairing an index', () => {
  let profile;
  beforeEach(() => void (profile = new Profile()));

  const samples = path.join(ROOT, 'test', 'fixtures', 'vscode');
  for (const version of fs.readdirSync(samples).filter((name) => /^\d/.test(name))) {
    it(`writes the entries that VS Code ${version} wrote`, async () => {
      const workspace = await profile.workspace();
      fs.cpSync(path.join(samples, version, 'chatSessions'), workspace.chats, { recursive: true });
      await profile.repair();
      const rebuilt = await entriesOf(workspace);
      const real = Object.values(
        JSON.parse(fs.readFileSync(path.join(samples, version, 'index.json'), 'utf8')).entries,
      ).filter(({ isEmpty }) => !isEmpty);
      assert.equal(Object.keys(rebuilt).length, real.length);
      for (const { isImported: _, title, ...expected } of real) {
        const found = rebuilt[expected.sessionId];
        assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, found[key]])), expected);
        assert.ok(found.title.startsWith(title) || title.startsWith('My renamed title'), title);
      }
    });
  }

  it('writes nothing for a preview, a refusal, a missing answer or a running editor', async () => {
    await profile.workspace(numberedChats(1));
    const before = profile.editorFiles();
    assert.match((await profile.run()).out, /list +00000001 +Chat 1[^]*chat-rescue --apply --user-data-dir \S+\n$/);
    await profile.run(['--apply', '--yes', '--dry-run']);
    await profile.run(['--apply'], { input: 'no\n', code: 1 });
    await profile.run(['--apply'], { code: 1 });
    for (const lock of [String(process.pid), '']) {
      writeFiles(profile.userData, { 'code.lock': lock });
      assert.match((await profile.repair([], { code: 3 })).err, /--when-closed/);
    }
    assert.deepEqual(profile.editorFiles(), before);
  });

  it('still counts an app as running that has removed its lock but is on record as closing', async () => {
    await profile.workspace(numberedChats(1));
    writeFiles(profile.ownPath(), { 'closing.json': JSON.stringify({ version: 1, pid: process.pid, at: Date.now() }) });
    await profile.repair([], { code: 3 });
  });

  it('keeps valid entries, renames and other keys, and mends invalid and wrongly empty entries', async () => {
    const kept = [
      entry(A, 'Mine', { future: 1 }),
      entry('cloud:/1', 'External', { isExternal: true }),
      entry(idOf(9), 'Orphan'),
    ];
    const workspace = await profile.workspace(
      numberedChats(3),
      withIndex(
        ...kept,
        entry(B, 'Also mine', { lastMessageDate: null }),
        entry(C, 'Neuer Chat', { isEmpty: true, lastMessageDate: START - 1000 }),
      ),
    );
    await profile.repair();
    const entries = await entriesOf(workspace);
    assert.deepEqual(
      [kept.map(({ sessionId }) => entries[sessionId]), entries[B].title, entries[C].title],
      [kept, 'Also mine', 'Chat 3'],
    );
    assert.equal((await workspace.keys()).draft, OTHER_KEYS.draft);
    assert.equal((await profile.json(['--apply', '--yes'])).status, 'nothing-to-do');
  });

  it('saves the renames in an index that was cut short', async () => {
    const workspace = await profile.workspace(numberedChats(2), {
      keys: { [INDEX_KEY]: indexOf(entry(A, 'Mine'), entry(B, 'Cut')).slice(0, -20) },
    });
    await profile.repair();
    assert.deepEqual(await workspace.listed(), { [A]: 'Mine', [B]: 'Chat 2' });
  });

  it('tells a chat that was wiped from one that is empty', async () => {
    await profile.workspace(
      { [`${A}.jsonl`]: lines(first(A)), [`${B}.jsonl`]: lines(first(B)).trim() },
      withIndex(entry(A, 'Had turns')),
    );
    assert.deepEqual(await profile.states(), { [A]: 'damaged', [B]: 'empty' });
  });

  it('goes by the cap of the editor on record', async () => {
    const workspace = await profile.workspace(numberedChats(27));
    writeFiles(profile.ownPath(), {
      'editor.json': JSON.stringify({ version: 1, editorVersion: '1.99.3', inBrowser: false }),
    });
    await profile.repair();
    const states = await profile.states();
    assert.deepEqual(
      [Object.keys(await workspace.listed()).length, states[A], states[B], states[C]],
      [25, 'over-cap', 'over-cap', 'listed'],
    );
  });

  it('with no editor on record, assumes a cap only from a full index, and holds to it after the repair', async () => {
    const held = Array.from({ length: 25 }, (_, n) =>
      entry(idOf(n + 2), `Chat ${n + 2}`, { lastMessageDate: START + (n + 2) * 1000 }),
    );
    await profile.workspace(numberedChats(27), withIndex(...held.slice(1)));
    assert.equal((await profile.states())[A], 'unlisted');
    await profile.workspace(numberedChats(27), withIndex(...held));
    await profile.repair();
    const states = await profile.states();
    assert.deepEqual([states[A], states[idOf(27)]], ['over-cap', 'listed']);
  });

  it('refuses an index from a later editor, and goes on to the other workspaces', async () => {
    const later = await profile.workspace(numberedChats(1), { keys: { [INDEX_KEY]: '{"version":2}' } });
    const other = await profile.workspace(numberedChats(1), { name: 'other' });
    assert.match((await profile.repair([], { code: 1 })).err, /later editor/);
    assert.deepEqual([(await later.keys())[INDEX_KEY], await other.listed()], ['{"version":2}', { [A]: 'Chat 1' }]);
  });

  it('never makes a database, or claims to know the index, in a server’s data folder', async () => {
    await profile.workspace(
      { ...numberedChats(1), ...DAMAGED_FILES['NUL padding'](B, ['a', 'b']) },
      { keys: null, id: '-5c0f3a2b' },
    );
    const before = profile.editorFiles();
    assert.match((await profile.repair(['-5c0f3a2b', '--when-closed'], { code: 3 })).err, /server/);
    assert.deepEqual([profile.editorFiles(), await profile.states()], [before, { [A]: 'unknown', [B]: 'damaged' }]);
  });

  it('reports problems as they appear with --watch, and repairs them with --apply', async () => {
    const workspace = await profile.workspace();
    const watcher = profile.spawn(['--watch', '--apply', '--yes']);
    let out = '';
    watcher.stdout.on('data', (chunk) => (out += chunk));
    try {
      await eventually(() => assert.match(out, /Watching/));
      writeFiles(workspace.chats, numberedChats(1));
      await eventually(() => assert.match(out, /list +00000001 +Chat 1[^]*listed 1 chat/));
      assert.deepEqual(await workspace.listed(), { [A]: 'Chat 1' });
    } finally {
      watcher.kill();
    }
  });
});

describe('Healing', () => {
  it('makes every kind of damage loadable, changes nothing a second time, and is undone to the same bytes', async () => {
    const profile = new Profile();
    const kinds = Object.entries(DAMAGED_FILES);
    const workspace = await profile.workspace(
      Object.assign({}, ...kinds.map(([kind, filesOf], n) => filesOf(idOf(n), [kind, 'two']))),
    );
    const before = profile.editorFiles();
    assert.deepEqual(new Set(Object.values(await profile.states())), new Set(['damaged']));
    assert.match((await profile.repair()).out, /recovers 2 turns, not \d+ bytes without a whole turn/);
    for (const [n, [kind]] of kinds.entries()) assert.deepEqual(promptsIn(workspace.files(), idOf(n)), [kind, 'two']);
    assert.deepEqual(new Set(Object.values(await profile.states())), new Set(['listed']));
    assert.equal((await profile.json(['--apply', '--yes'])).status, 'nothing-to-do');
    await profile.run(['undo', '--yes']);
    assert.deepEqual(profile.editorFiles(), before);
  });

  const rows = Object.fromEntries(
    Array.from({ length: 200 }, (_, n) => [`row${n}`, String(n).repeat(n % 7 === 0 ? 3000 : 300)]),
  );
  const SPOILERS = {
    'cut short': [(bytes) => bytes.subarray(0, bytes.length * 0.7), 110],
    'with a page zeroed': [(bytes) => bytes.fill(0, 4096 * 20, 4096 * 21), 190],
    'with many pages zeroed': [(bytes) => bytes.fill(0, 4096 * 20, 4096 * 40), 140],
    'of no bytes': [() => '', 0],
  };
  for (const [how, [spoil, atLeast]] of Object.entries(SPOILERS)) {
    it(`rebuilds a database ${how}, with no value that is wrong`, async () => {
      const profile = new Profile();
      const workspace = await profile.workspace(numberedChats(1), { keys: rows });
      fs.writeFileSync(workspace.database, spoil(fs.readFileSync(workspace.database)));
      await profile.repair();
      const saved = Object.entries(await workspace.keys()).filter(([key]) => key in rows);
      assert.deepEqual(
        [await workspace.listed(), saved.filter(([key, value]) => rows[key] !== value)],
        [{ [A]: 'Chat 1' }, []],
      );
      assert.ok(saved.length >= atLeast, `only ${saved.length} keys were saved`);
    });
  }

  it('lays what is readable of a damaged database over its older backup', async () => {
    const profile = new Profile();
    const workspace = await profile.workspace(numberedChats(1), { keys: rows });
    await writeDatabase(`${workspace.database}.backup`, { ...rows, draft: 'older' });
    fs.truncateSync(workspace.database, 4096 * 30);
    await profile.repair();
    const { [INDEX_KEY]: _, ...keys } = await workspace.keys();
    assert.deepEqual(keys, { ...rows, ...OTHER_KEYS });
  });
});

describe('Undo', () => {
  it('skips and names what has changed since, and takes back one repair at a time', async () => {
    const profile = new Profile();
    const workspace = await profile.workspace(numberedChats(1));
    await profile.repair();
    writeFiles(workspace.chats, {
      ...DAMAGED_FILES['NUL padding'](B, ['b', 'c']),
      [`${C}.jsonl`]: chatLog(C, ['c']),
      [`${idOf(4)}.jsonl`]: chatLog(idOf(4), ['d']),
    });
    await profile.repair();
    fs.appendFileSync(path.join(workspace.chats, `${B}.jsonl`), lines({ kind: 1, k: ['customTitle'], v: 'b' }));
    const entries = await entriesOf(workspace);
    await writeDatabase(workspace.database, {
      later: 'key',
      [INDEX_KEY]: indexOf(...Object.values({ ...entries, [C]: { ...entries[C], title: 'Renamed since' } })),
    });

    const { skipped } = await profile.json(['undo', '--yes']);
    assert.deepEqual(skipped.map(({ id, what }) => `${what} ${id}`).sort(), [`entry ${B}`, `entry ${C}`, `file ${B}`]);
    assert.deepEqual(await workspace.listed(), { [A]: 'Chat 1', [B]: 'b', [C]: 'Renamed since' });
    await profile.run(['undo', '--yes']);
    assert.deepEqual(
      [await workspace.listed(), (await workspace.keys()).later],
      [{ [B]: 'b', [C]: 'Renamed since' }, 'key'],
    );
    assert.match((await profile.run(['undo', '--yes'])).out, /no repair to undo/);
  });
});
