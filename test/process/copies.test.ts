import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import sinon from 'sinon';
import { DAY } from '../../src/model/time';
import { chatLog, entry, first, idOf, indexOf, lines, numberedChats, push, START, turn } from '../support/chats';
import { INDEX_KEY, writeDatabase } from '../support/database';
import { promptsIn } from '../support/editor-model';
import { readFiles, writeFiles } from '../support/files';
import { runHere } from '../support/in-process';
import { Profile } from '../support/profile';
import { taskFiles, taskId, taskMessages } from '../support/roo-tasks';

const [A, B, C] = [1, 2, 3].map(idOf);
const bulky = (id, kilobytes) =>
  lines(
    first(id, [turn(`Big ${id}`, START, { response: [{ value: randomBytes(kilobytes * 1024).toString('base64') }] })]),
  );

describe('Safety copies', () => {
  let profile, workspace, file;
  beforeEach(async () => {
    profile = new Profile();
    workspace = await profile.workspace(
      { [`${A}.jsonl`]: chatLog(A, ['one', 'two', 'three']) },
      { keys: { [INDEX_KEY]: indexOf(entry(A, 'Mine')) } },
    );
    file = path.join(workspace.chats, `${A}.jsonl`);
    await backUp();
  });
  afterEach(() => sinon.restore());

  const backUp = async () => JSON.parse(/^\{[^]*^\}/m.exec((await runHere(profile, ['backup', '--json'])).printed)[0]);
  const rewrite = (text) => writeFiles(workspace.chats, { [`${A}.jsonl`]: text });
  const copyOffered = async () => (await profile.json(['sessions'])).sessions[0].copy?.turns;
  const vaultBytes = () => Object.values(readFiles(profile.ownPath('store', 'parts'))).join('').length;
  const setBudget = (megabytes) =>
    writeFiles(profile.userData, { 'User/settings.json': JSON.stringify({ 'chatRescue.storageBudget': megabytes }) });
  const copied = () =>
    Object.keys(readFiles(profile.ownPath('store', 'copies', workspace.id))).map((name) => path.parse(name).name);

  it('keep the earlier version of a chat that lost turns, and restore it so that undo takes that back', async () => {
    rewrite(chatLog(A, ['one']));
    await backUp();
    assert.equal(await copyOffered(), 3);
    await profile.run(['restore', A, '--yes']);
    assert.deepEqual(
      [promptsIn(workspace.files(), A), await workspace.listed()],
      [['one', 'two', 'three'], { [A]: 'Mine' }],
    );
    await profile.run(['undo', '--yes']);
    assert.deepEqual(promptsIn(workspace.files(), A), ['one']);
  });

  it('give back a rename that was lost with the index', async () => {
    await writeDatabase(workspace.database, { [INDEX_KEY]: indexOf() });
    await backUp();
    await profile.repair();
    assert.deepEqual(await workspace.listed(), { [A]: 'Mine' });
  });

  it('take neither compaction nor undone turns for a loss', async () => {
    rewrite(
      lines(
        first(
          A,
          ['one', 'two', 'three'].map((prompt, n) => turn(prompt, START + n)),
        ),
      ),
    );
    await backUp();
    fs.appendFileSync(file, lines({ kind: 2, k: ['requests'], i: 2 }));
    await backUp();
    rewrite(chatLog(A, ['one', 'two']) + lines({ ...push(turn('instead')), i: 1 }));
    await backUp();
    assert.equal(await copyOffered(), undefined);
  });

  it('keep the earlier version when the chat goes on after a loss, however long it grows', async () => {
    rewrite(chatLog(A, ['one', 'where did it go', 'a', 'b']));
    await backUp();
    assert.equal(await copyOffered(), 3);
    await profile.run(['restore', A, '--yes']);
    const chats = Object.keys(await workspace.listed()).map((id) => promptsIn(workspace.files(), id).join());
    assert.deepEqual([chats, await copyOffered()], [['one,where did it go,a,b', 'one,two,three'], undefined]);
  });

  it('give healing, search and export an answer that was cut off, but not a turn that was undone', async () => {
    const asked = chatLog(A, ['one', 'undone']) + lines(push(turn('asked', START, { response: [] })));
    const answer = lines({ kind: 2, k: ['requests', 2, 'response'], v: [{ value: 'The whole answer' }] });
    rewrite(asked + answer);
    await backUp();
    rewrite(asked + answer.slice(0, 60));
    assert.equal((await profile.json(['search', 'whole answer'])).sessions.length, 1);
    await profile.repair();
    assert.match(fs.readFileSync(file, 'utf8'), /The whole answer/);

    await backUp();
    fs.appendFileSync(file, `${lines({ ...push(turn('instead')), i: 1 })}{"kind":1,"k":["inp`);
    await profile.repair();
    assert.deepEqual(promptsIn(workspace.files(), A), ['one', 'instead']);
  });

  it('are made again when their bytes have gone missing', async () => {
    fs.rmSync(profile.ownPath('store', 'parts'), { recursive: true });
    assert.equal((await backUp()).copied, 1);
  });

  it('keep a Roo task’s model history, and never put an older one over a newer', async () => {
    const files = taskFiles(taskId(1), 'Task', '/a');
    const [messages, model] = Object.keys(files);
    writeFiles(profile.tasks, files);
    await backUp();
    writeFiles(profile.tasks, { [model]: '[]' });
    await backUp();
    await profile.run(['restore', taskId(1), '--yes']);
    assert.deepEqual(readFiles(profile.tasks), files);

    const newer = JSON.stringify([
      ...JSON.parse(files[model]),
      { role: 'user', ts: START + 99, content: '<user_message>More</user_message>' },
    ]);
    writeFiles(profile.tasks, { [model]: newer, [messages]: '[]' });
    await profile.run(['restore', taskId(1), '--yes']);
    assert.equal(readFiles(profile.tasks)[model], newer);
    assert.match(readFiles(profile.tasks)[messages], /api_req_started.*Finished Task.*More/);
  });

  it('never overwrite newer turns', async () => {
    rewrite(chatLog(A, ['started over']));
    await backUp();
    await profile.run(['restore', A, '--yes']);
    assert.deepEqual(
      Object.keys(await workspace.listed()).map((id) => promptsIn(workspace.files(), id).join()),
      ['started over', 'one,two,three'],
    );
  });

  it('give healing the turns that the damaged file has lost', async () => {
    rewrite(`${'\0'.repeat(900)}\n${lines(push(turn('four')))}`);
    await backUp();
    await profile.repair();
    assert.deepEqual(promptsIn(workspace.files(), A), ['one', 'two', 'three', 'four']);
  });

  it('bring back a Roo task, and beside it one that was continued since', async () => {
    const [gone, continued] = [taskId(1), taskId(2)];
    writeFiles(profile.tasks, {
      ...taskFiles(gone, 'Gone', '/a'),
      ...taskFiles(continued, 'Continued', '/a'),
      [`${gone}/checkpoints/big`]: 'x',
    });
    await backUp();
    fs.rmSync(path.join(profile.tasks, gone), { recursive: true });
    writeFiles(profile.tasks, {
      [`${continued}/ui_messages.json`]: JSON.stringify(taskMessages('Newer', Date.now() + 1000)),
    });
    for (const id of [gone, continued]) await profile.run(['restore', id, '--yes']);
    assert.deepEqual(
      readFiles(path.join(profile.tasks, gone)),
      Object.fromEntries(
        Object.entries(taskFiles(gone, 'Gone', '/a')).map(([name, text]) => [path.basename(name), text]),
      ),
    );
    assert.deepEqual((await profile.json(['sessions', 'roo'])).sessions.length, 3);
    assert.match(readFiles(profile.tasks)[`${continued}/ui_messages.json`], /Newer/);
  });

  it('cost about what was appended to a log', async () => {
    rewrite(bulky(A, 1500));
    await backUp();
    const before = vaultBytes();
    fs.appendFileSync(file, lines(push(turn('more'))));
    await backUp();
    assert.ok(vaultBytes() - before < 1000);
    const original = fs.readFileSync(file);
    const { kept } = JSON.parse(fs.readFileSync(profile.ownPath('store', 'copies', workspace.id, `${A}.json`), 'utf8'))
      .latest.files[0];
    const parts = kept.map(({ digest }) => fs.readFileSync(profile.ownPath('store', 'parts', `${digest}.gz`)));
    assert.ok(zlib.gunzipSync(Buffer.concat(parts)).equals(original));
  });

  it('keep a deleted chat for 30 days, and one whose whole folder vanished for ever', async () => {
    const vanished = await profile.workspace({ [`${B}.jsonl`]: chatLog(B, ['kept']) }, { name: 'other' });
    await backUp();
    fs.rmSync(file);
    fs.rmSync(vanished.root, { recursive: true });
    await profile.repair(['--remove-orphans']);
    await backUp();
    const clock = sinon.useFakeTimers({ now: Date.now() + 29 * DAY, toFake: ['Date'] });
    await backUp();
    assert.deepEqual(await profile.states(), { [A]: 'deleted', [B]: 'deleted' });
    clock.tick(2 * DAY);
    await backUp();
    assert.deepEqual(await profile.states(), { [B]: 'deleted' });
    await profile.run(['restore', B, '--yes']);
    assert.deepEqual(await vanished.listed(), { [B]: 'kept' });
  });

  it('stay within the budget by dropping copies of intact chats, and never the only copy of a lost one', async () => {
    setBudget(1);
    writeFiles(workspace.chats, { [`${B}.jsonl`]: bulky(B, 400) });
    await backUp();
    fs.rmSync(path.join(workspace.chats, `${B}.jsonl`));
    for (const id of [C, idOf(4)]) {
      fs.writeFileSync(path.join(workspace.chats, `${id}.jsonl`), bulky(id, 400));
      await backUp();
    }
    assert.deepEqual([copied(), vaultBytes() <= 1024 * 1024, (await backUp()).copied], [[B, idOf(4)], true, 0]);
    setBudget(0.1);
    assert.match((await profile.run(['backup'])).err, /only copies of 1 lost chat/);
    assert.deepEqual(copied(), [B]);
  });

  it('are whole after two writers at once', async () => {
    writeFiles(workspace.chats, numberedChats(40));
    const originals = workspace.files();
    await Promise.all([profile.run(['backup']), profile.run(['backup'])]);
    fs.rmSync(workspace.chats, { recursive: true });
    for (let n = 2; n <= 40; n += 9) await runHere(profile, ['restore', idOf(n)]);
    assert.deepEqual(
      Object.entries(workspace.files()).map(([name, text]) => text === originals[name]),
      [true, true, true, true, true],
    );
  });

  const traces = () =>
    Object.entries(readFiles(profile.ownPath())).filter(([name, text]) =>
      /secret/i.test(name.endsWith('.gz') ? zlib.gunzipSync(Buffer.from(text, 'latin1')) : text),
    );

  it('leave no trace of a forgotten chat that had no copy, and whose storage folder has vanished', async () => {
    const files = { [`${A}.jsonl`]: chatLog(A, ['Secret words']), [`${B}.jsonl`]: chatLog(B, ['Other']) };
    const gone = await profile.workspace(files, { keys: { [INDEX_KEY]: indexOf(entry(A, 'Secret title')) } });
    for (const args of [['--apply'], ['search', 'secret']]) await runHere(profile, args);
    fs.rmSync(gone.root, { recursive: true });
    assert.ok(traces().length > 2);
    await profile.run(['forget', A, '--yes']);
    assert.deepEqual(traces(), []);
  });

  it('leave no trace of a chat that is forgotten, and other chats can still be undone', async () => {
    const keys = {
      [INDEX_KEY]: indexOf(entry(A, 'Secret title')),
      'agentSessions.model.cache': JSON.stringify([{ label: 'Secret title' }]),
    };
    workspace = await profile.workspace(
      { [`${A}.jsonl`]: `${chatLog(A, ['Secret words'])}{"torn`, [`${B}.jsonl`]: chatLog(B, ['Other']) },
      { keys },
    );
    for (const args of [['backup'], ['--apply'], ['search', 'secret'], ['backup']]) await runHere(profile, args);
    fs.rmSync(file);
    await profile.repair(['--remove-orphans']);
    assert.ok(traces().length > 4);
    await profile.run(['forget', A, '--yes']);
    assert.deepEqual(traces(), []);
    await profile.run(['undo', '--yes']);
    assert.deepEqual([await workspace.listed(), 'agentSessions.model.cache' in (await workspace.keys())], [{}, true]);
  });
});
