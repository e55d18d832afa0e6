import assert from 'node:assert/strict';
import path from 'node:path';
import { hostIdOf } from '../../src/sources/copilot/host-id';
import { nodeSqlite } from '../../src/storage/database/node-sqlite';
import { chatLog, first, idOf, lines, numberedChats, START, turn } from '../support/chats';
import { DAMAGED_FILES } from '../support/damage';
import { readFiles, writeFiles } from '../support/files';
import { Profile } from '../support/profile';
import { taskFiles, taskId } from '../support/roo-tasks';

const [A, B, C] = [1, 2, 3].map(idOf);
const event = (type, data, more) => ({ type, data, timestamp: '2026-06-01T00:00:00Z', ...more });
const COPILOT_CHAT = {
  [`.copilot/session-state/${C}/workspace.yaml`]: 'cwd: /projects/app\nsummary: "Agent: tidy up"\n',
  [`.copilot/session-state/${C}/events.jsonl`]: `${lines(
    event('user.message', { content: 'Tidy the zebra' }),
    event('user.message', { content: 'injected', source: 'skill' }),
    event('assistant.message', {
      content: 'Tidied.',
      toolRequests: [{ toolCallId: 't', name: 'bash', arguments: { command: 'ls' } }],
    }),
    event('tool.execution_complete', { toolCallId: 't', result: { content: 'a.txt' } }),
    event('assistant.message', { content: 'from a sub-agent' }, { agentId: 'x' }),
  )}{"type":"user.mess`,
};

describe('Searching', () => {
  it('finds what was said, in any case and script, in every assistant and in damaged chats', async () => {
    const profile = new Profile();
    const workspace = await profile.workspace({
      [`${A}.jsonl`]: chatLog(A, ['first', 'Die Straße, ΟΔΟΣ, İstanbul, cafe\u0301', 'a zebra and a horse']),
      ...DAMAGED_FILES['a torn last line'](B, ['horse and zebra', 'x']),
    });
    writeFiles(profile.tasks, taskFiles(taskId(1), 'ZEBRA crossing', '/projects/app'));
    writeFiles(profile.home, COPILOT_CHAT);
    const found = async (text) =>
      (await profile.json(['search', text])).sessions.map(({ id, turn }) => `${id.slice(0, 10)}${turn}`).sort();

    assert.deepEqual(await found('Zebra'), ['00000001-a2', '00000001-b0', '00000002-a0', '00000003-a0']);
    for (const text of ['STRASSE', 'οδος', 'istanbul', 'CAFÉ'])
      assert.deepEqual(await found(text), ['00000001-a1'], text);
    assert.deepEqual([await found('horse and zebra'), await found('horse first')], [['00000002-a0'], ['00000001-a2']]);
    for (const text of ['requestId', 'injected', 'sub-agent']) assert.deepEqual(await found(text), [], text);

    writeFiles(workspace.chats, { [`${A}.jsonl`]: chatLog(A, ['first', 'now about a giraffe']) });
    assert.equal((await profile.json(['search', 'giraffe'])).sessions[0].snippet, 'now about a giraffe');
  });
});

describe('Exporting', () => {
  it('writes every part, marks a gap, closes an open code block, and overwrites nothing', async () => {
    const profile = new Profile();
    const response = [
      { value: 'See ' },
      { kind: 'inlineReference', inlineReference: { path: '/a/b.ts' } },
      { value: '.\n```js\ncut off' },
      { kind: 'novel', n: 7 },
    ];
    await profile.workspace({
      [`${A}.jsonl`]: lines(first(A, [turn('Same', START, { response })])),
      ...DAMAGED_FILES['a torn last line'](B, ['Torn', 'two']),
    });
    writeFiles(profile.home, { ...COPILOT_CHAT, 'out/same 00000001.md': 'mine' });
    const before = readFiles(path.join(profile.home, '.copilot'));
    await profile.run(['export', '--all', '--out', 'out']);
    await profile.run(['backup']);

    const files = readFiles(path.join(profile.home, 'out'));
    assert.deepEqual(Object.keys(files), [
      'Agent tidy up 00000003.md',
      'Same 00000001 (2).json',
      'Same 00000001 (2).md',
      'Torn 00000002.json',
      'Torn 00000002.md',
      'same 00000001.md',
    ]);
    assert.match(
      files['Same 00000001 (2).md'],
      /See `b.ts`.\n```js\ncut off\n```\n\n<details><summary>novel<\/summary>[^]*"n": 7/,
    );
    assert.match(files['Torn 00000002.md'], /Answer to two\n\n> \*Part of the chat is missing/);
    assert.match(
      files['Agent tidy up 00000003.md'],
      /Tidy the zebra[^]*Tidied.[^]*"command": "ls"[^]*a\.txt[^]*is missing/,
    );
    assert.deepEqual(JSON.parse(files['Same 00000001 (2).json']).requests, [turn('Same', START, { response })]);
    assert.deepEqual([files['same 00000001.md'], readFiles(path.join(profile.home, '.copilot'))], ['mine', before]);
  });
});

describe('The editor’s name for a Copilot chat', () => {
  it('comes from the agent host’s database, commits in its write-ahead log included', function () {
    if (!nodeSqlite()) this.skip();
    const { userData } = new Profile();
    const folder = path.join(userData, 'User', 'globalStorage');
    writeFiles(folder, {});
    const database = new (nodeSqlite().DatabaseSync)(path.join(folder, 'agent-host.db'));
    database.exec(`PRAGMA journal_mode = wal; CREATE TABLE chats_v2 (chat_uri, owner_session_uri, provider_data);
      INSERT INTO chats_v2 VALUES ('ahp-chat://default/x', 'copilotcli:/host', '{"sdkSessionId":"${A}"}'),
        ('ahp-chat://peer/x', 'copilotcli:/host', '{"sdkSessionId":"${B}"}')`);
    const before = readFiles(folder);
    assert.deepEqual(
      [A, B, C].map((id) => hostIdOf(userData, id)),
      [{ session: 'host', chat: undefined }, { session: 'host', chat: 'peer' }, undefined],
    );
    assert.deepEqual(readFiles(folder), before);
    database.close();
  });
});

describe('The command line', () => {
  it('hides names, titles and paths with --redacted, and prints no control character', async () => {
    const profile = new Profile();
    await profile.workspace(
      { ...DAMAGED_FILES['NUL padding'](A, ['secret \x1b[2J plan', 'two']) },
      { name: 'client-x' },
    );
    writeFiles(profile.tasks, taskFiles(taskId(1), 'secret task', '/projects/client-x'));
    for (const args of [
      [],
      ['--list'],
      ['sessions'],
      ['search', 'plan'],
      ['--apply', '--yes'],
      ['undo', '--dry-run'],
    ]) {
      const printed = await Promise.all(
        [[], ['--json']].map((format) => profile.run([...args, '--redacted', ...format])),
      );
      const text = printed.map(({ out, err }) => out + err).join('');
      assert.ok(text !== '' && !/secret|client-x/.test(text) && !text.includes(profile.home), text);
    }
    writeFiles(profile.home, { 'client-x': 'a file' });
    assert.doesNotMatch(
      (await profile.run(['export', '--all', '--out', 'client-x/out', '--redacted'], { code: 1 })).err,
      /client-x/,
    );
    assert.match((await profile.run(['sessions'])).out, /secret +\[2J plan/);
  });

  it('exits with 2 for wrong usage, and with 1 for a workspace or a chat that is unknown or ambiguous', async () => {
    const profile = new Profile();
    await profile.workspace(numberedChats(2));
    for (const args of [['--aply'], ['search'], ['export', '--all'], ['undo', '--merge'], ['--adopt', 'x']])
      await profile.run(args, { code: 2 });
    assert.match((await profile.run(['ffff'], { code: 1 })).err, /no workspace 'ffff'/);
    assert.match((await profile.run(['export', '0000', '--out', 'out'], { code: 1 })).err, /More than one chat/);
    assert.match((await new Profile().run([], { code: 1 })).err, /Looked in:\n.*Code/);
  });
});
