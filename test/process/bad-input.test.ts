import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import sinon from 'sinon';
import { chatLog, entry, idOf, indexOf, numberedChats } from '../support/chats';
import { INDEX_KEY } from '../support/database';
import { readFiles, writeFiles } from '../support/files';
import { runHere } from '../support/in-process';
import { Profile } from '../support/profile';

const [A, B, C, D] = [1, 2, 3, 4].map(idOf);
const LITTLE_MEMORY = { node: ['--max-old-space-size=128'] };

describe('Bad input', () => {
  let profile, workspace;
  const fileOf = (id) => path.join(workspace.chats, `${id}.jsonl`);
  beforeEach(async () => {
    profile = new Profile();
    workspace = await profile.workspace(numberedChats(1));
  });
  afterEach(() => sinon.restore());

  it('a pipe, a folder or a broken link among the chats is named, and the scan goes on', async function () {
    if (process.platform === 'win32') this.skip();
    execFileSync('mkfifo', [fileOf(B)]);
    fs.mkdirSync(fileOf(C));
    fs.symlinkSync(fileOf(D), fileOf(D));
    const { out } = await profile.repair();
    assert.deepEqual([out.match(/cannot be read/g).length, await workspace.listed()], [3, { [A]: 'Chat 1' }]);
  });

  it('a link leads no write elsewhere', async function () {
    if (process.platform === 'win32') this.skip();
    const outside = path.join(profile.home, 'outside');
    writeFiles(outside, { chat: chatLog(B, ['linked']).trim() });
    fs.symlinkSync(path.join(outside, 'chat'), fileOf(B));
    const before = readFiles(outside);
    assert.match((await profile.repair([], { code: 1 })).err, /is a link/);
    assert.deepEqual([readFiles(outside), await workspace.listed()], [before, { [A]: 'Chat 1' }]);
  });

  it('a folder that cannot be read is named, and is not taken for a store without chats', async () => {
    const other = await profile.workspace(numberedChats(1), {
      name: 'other',
      keys: { [INDEX_KEY]: indexOf(entry(A, 'Mine')) },
    });
    const denied = Object.assign(new Error('EACCES: permission denied'), { code: 'EACCES' });
    sinon.stub(fs, 'readdirSync').callThrough().withArgs(other.chats).throws(denied);
    const { code, printed } = await runHere(profile, ['--apply', '--remove-orphans']);
    assert.match(printed, /other: nothing was written. EACCES/);
    assert.deepEqual([code, await other.listed(), await workspace.listed()], [1, { [A]: 'Mine' }, { [A]: 'Chat 1' }]);
  });

  it('an id in an index, or a name in one of our records, never leads out of its folder', async () => {
    await profile.workspace({}, { name: 'other', keys: { [INDEX_KEY]: indexOf(entry('../../../escape', 'Escape')) } });
    await profile.run(['backup']);
    const record = profile.ownPath('store', 'copies', workspace.id, `${A}.json`);
    fs.writeFileSync(record, fs.readFileSync(record, 'utf8').replace(`"name":"${A}`, `"name":"../../${A}`));
    fs.rmSync(fileOf(A));
    const before = profile.editorFiles();
    await profile.repair(['--recover-orphans']);
    await profile.run(['restore', A, '--yes'], { code: 1 });
    assert.deepEqual(profile.editorFiles(), before);
  });

  it('our own file is set aside by name when corrupt, and refused by name when from a later version', async () => {
    writeFiles(profile.ownPath(), { 'editor.json': '{"vers', [`cache/${workspace.id}.json`]: 'x\n[' });
    assert.match((await profile.run()).err, /set aside as .*editor\.json\.corrupt/);
    writeFiles(profile.ownPath(), { 'editor.json': '{"version":2}' });
    assert.match((await profile.repair([], { code: 1 })).err, /editor\.json was written by a later Chat Rescue/);
  });

  it('a copy whose bytes are corrupt is not restored', async () => {
    await profile.run(['backup']);
    for (const name of fs.readdirSync(profile.ownPath('store', 'parts')))
      fs.writeFileSync(profile.ownPath('store', 'parts', name), 'x');
    fs.rmSync(fileOf(A));
    assert.match((await profile.run(['restore', A, '--yes'], { code: 1 })).err, /is missing or corrupt/);
    assert.deepEqual(workspace.files(), {});
  });

  it('a chat or a database past a limit is refused by that limit, within little memory', async () => {
    writeFiles(workspace.chats, { [`${B}.jsonl`]: `{"kind":0,"v":${'['.repeat(5e6)}`, [`${C}.jsonl`]: '' });
    fs.truncateSync(fileOf(C), 5 * 1024 ** 3);
    fs.truncateSync(workspace.database, 2 * 1024 ** 3);
    const { out } = await profile.run([], LITTLE_MEMORY);
    for (const limit of [/nested deeper than 2000 levels/, /larger than 4 GB/, /state\.vscdb is larger than 1 GB/])
      assert.match(out, limit);
  });

  it('a file of nothing but torn lines is got through, within little memory', async () => {
    writeFiles(workspace.chats, {
      [`${B}.jsonl`]: chatLog(B, ['kept']) + '{"kind":2,"k":["requests"],"v":[{"requestId":"\n'.repeat(50_000),
    });
    assert.match((await profile.repair([], LITTLE_MEMORY)).out, /recovers 1 turn/);
  });

  it('a chat whose ending is in capitals is listed under the name that VS Code looks for', async () => {
    writeFiles(workspace.chats, { [`${B}.JSONL`]: chatLog(B, ['Shouted']) });
    await profile.repair();
    assert.deepEqual([(await workspace.listed())[B], fs.existsSync(fileOf(B))], ['Shouted', true]);
  });

  it('a chat that is being written is not damaged, and is not rewritten', async () => {
    writeFiles(profile.userData, { 'code.lock': String(process.pid) });
    fs.writeFileSync(fileOf(B), `${chatLog(B, ['Growing'])}{"kind":1,"k":["customTitle"],"v":"`);
    const writer = setInterval(() => fs.appendFileSync(fileOf(B), 'x'), 20);
    try {
      const { workspaces } = await profile.json([]);
      assert.deepEqual([workspaces[0].changes.map(({ id }) => id), workspaces[0].leftAlone], [[A], []]);
    } finally {
      clearInterval(writer);
    }
  });
});
