import assert from 'node:assert/strict';
import fs from 'node:fs';
import { isAlive } from '../../src/storage/processes';
import { chatLog, entry, idOf, indexOf, numberedChats } from '../support/chats';
import { DAMAGED_FILES } from '../support/damage';
import { INDEX_KEY } from '../support/database';
import { readFiles, writeFiles } from '../support/files';
import { OTHER_KEYS, Profile } from '../support/profile';
import { startApp } from '../support/stand-in-app';
import { eventually } from '../support/wait';

const [A, B, C] = [1, 2, 3].map(idOf);
const ALL = { [A]: 'Renamed', [B]: 'Chat 2' };

describe('The helper', () => {
  let profile, workspace, apps;
  beforeEach(async () => {
    profile = new Profile();
    workspace = await profile.workspace(numberedChats(2), { keys: { [INDEX_KEY]: indexOf(entry(A, 'Renamed')) } });
    apps = [];
  });
  afterEach(async () => {
    for (const app of apps) await app.crash();
    await whenHelpersAreGone();
  });

  const start = async (...workspaces) => apps[apps.push(await startApp(profile, workspace, ...workspaces)) - 1];
  const helperPids = () =>
    Object.keys(readFiles(profile.ownPath('locks')))
      .filter((name) => name.startsWith('helper-'))
      .map((name) => Number(name.split('.')[1]))
      .filter(isAlive);
  const whenHelpersAreGone = () => eventually(() => assert.deepEqual(helperPids(), []));
  const pending = () => Object.values(readFiles(profile.ownPath('pending'))).map((text) => JSON.parse(text));
  const request = (...args) => profile.repair(['--when-closed', ...args]);

  it('says so when an undo cancels a repair that is pending', async () => {
    await profile.repair();
    await start();
    writeFiles(workspace.chats, { [`${C}.jsonl`]: chatLog(C, ['Later']) });
    await request();
    assert.match((await profile.run(['undo', '--yes'])).err, /cancels the repair that is pending/);
    assert.deepEqual(
      pending().map(({ task }) => task.type),
      ['undo'],
    );
  });

  it('waits past the app’s last write, then repairs what is there by that time', async () => {
    const app = await start();
    await request();
    writeFiles(workspace.chats, { [`${C}.jsonl`]: chatLog(C, ['Later']) });
    await app.step('removeLock');
    await app.step('flush', { index: indexOf(entry(A, 'Renamed last')) });
    assert.deepEqual([await workspace.listed(), helperPids().length], [{ [A]: 'Renamed last' }, 1]);
    await app.crash();
    await whenHelpersAreGone();
    assert.deepEqual([await workspace.listed(), pending()], [{ [A]: 'Renamed last', [B]: 'Chat 2', [C]: 'Later' }, []]);
  });

  it('repairs after a crash, which leaves the lock behind', async () => {
    const app = await start();
    await request();
    await app.crash();
    await whenHelpersAreGone();
    assert.deepEqual(await workspace.listed(), ALL);
  });

  it('leaves the fix pending, and says why, when the app is back at once', async () => {
    const first = await start();
    await request();
    await first.step('removeLock');
    const second = await start();
    await first.crash();
    await whenHelpersAreGone();
    assert.deepEqual(await workspace.listed(), { [A]: 'Renamed' });
    assert.match((await profile.run()).out, /A fix is pending .* The editor started again/);

    await request();
    await second.quit();
    await whenHelpersAreGone();
    assert.deepEqual(await workspace.listed(), ALL);
  });

  it('serves two windows with one process', async () => {
    const other = await profile.workspace(numberedChats(1), { name: 'other' });
    const app = await start(other);
    await Promise.all([request(workspace.id), request(other.id)]);
    await eventually(() => assert.deepEqual([helperPids().length, pending().length], [1, 2]));
    await app.quit();
    await whenHelpersAreGone();
    assert.deepEqual([await workspace.listed(), await other.listed()], [ALL, { [A]: 'Chat 1' }]);
  });

  it('can be killed without the fix being lost', async () => {
    const app = await start();
    await request();
    process.kill(helperPids()[0], 'SIGKILL');
    await app.quit({ spoil: true });
    assert.equal(pending().length, 1);
    await profile.repair();
    assert.deepEqual([await workspace.listed(), pending()], [ALL, []]);
  });

  it('rebuilds a database, and its backup, that quitting spoilt, from the copy made at the request', async () => {
    const app = await start();
    await request();
    await app.quit({ spoil: true });
    await whenHelpersAreGone();
    assert.deepEqual([await workspace.listed(), (await workspace.keys()).draft], [ALL, OTHER_KEYS.draft]);
  });

  it('keeps a rename that the app discarded along with its invalid index', async () => {
    workspace = await profile.workspace(numberedChats(2), {
      keys: { [INDEX_KEY]: indexOf(entry(A, 'Renamed'), entry(B, null)) },
    });
    const app = await start();
    await request();
    await app.quit({ index: indexOf() });
    await whenHelpersAreGone();
    assert.deepEqual(await workspace.listed(), ALL);
  });

  it('rewrites and removes only what was previewed', async () => {
    writeFiles(workspace.chats, DAMAGED_FILES['NUL padding'](B, ['Seen', 'in the preview']));
    const app = await start();
    await request('--remove-orphans');
    writeFiles(workspace.chats, DAMAGED_FILES['NUL padding'](C, ['Damaged', 'afterwards']));
    fs.rmSync(`${workspace.chats}/${A}.jsonl`);
    await app.quit();
    await whenHelpersAreGone();
    assert.deepEqual(await profile.states(), { [A]: 'orphaned', [B]: 'listed', [C]: 'damaged' });
  });

  it('carries out an undo that was asked for while the app ran', async () => {
    await profile.repair();
    const app = await start();
    await profile.run(['undo', '--yes']);
    assert.deepEqual(await workspace.listed(), ALL);
    await app.quit();
    await whenHelpersAreGone();
    assert.deepEqual(await workspace.listed(), { [A]: 'Renamed' });
  });
});
