import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { shelveEdits, unshelveEdits } from '../../src/repair/shelve-edits';
import { vscodeStore } from '../../src/sources/vscode/stores';
import { throughDoor } from '../../src/storage/write-door';
import { entry, idOf, indexOf, numberedChats } from '../support/chats';
import { INDEX_KEY } from '../support/database';
import { writeFiles } from '../support/files';
import { Profile } from '../support/profile';

const A = idOf(1);
const STATE = path.join('chatEditingSessions', A, 'state.json');
const [UNDECIDED, KEPT, UNDONE] = [0, 1, 2];

describe('Edits that were neither kept nor undone', () => {
  let profile;
  beforeEach(() => void (profile = new Profile()));

  /** A chat that left "edited" in four files, of which only the first still has it. */
  async function workspaceWithEdits(options) {
    const workspace = await profile.workspace(numberedChats(1), options);
    const edit = (resource, state) => ({
      resource,
      state,
      currentHash: createHash('sha1').update('edited').digest('hex').slice(0, 7),
    });
    const uriOf = (name) => pathToFileURL(path.join(workspace.project, name)).href;
    const entries = [
      edit(uriOf('same'), UNDECIDED),
      edit(uriOf('changed'), UNDECIDED),
      edit(uriOf('changed'), UNDONE),
      edit(uriOf('same').replace('file://', 'vscode-remote://ssh-remote+far'), UNDECIDED),
    ];
    writeFiles(workspace.project, { same: 'edited', changed: 'months of work' });
    writeFiles(workspace.root, { [STATE]: JSON.stringify({ version: 2, recentSnapshot: { entries } }) });
    return workspace;
  }
  const statesIn = ({ root }) =>
    JSON.parse(fs.readFileSync(path.join(root, STATE), 'utf8')).recentSnapshot.entries.map(({ state }) => state);

  it('are previewed, marked as kept where the file may have changed, and undone with the listing', async () => {
    const workspace = await workspaceWithEdits();
    const before = profile.editorFiles();
    assert.match((await profile.run()).out, /settle .* would put old text back into 2 files/);
    assert.match((await profile.repair()).out, /settled 1 chat, listed 1 chat/);
    assert.deepEqual(statesIn(workspace), [UNDECIDED, KEPT, UNDONE, KEPT]);
    await profile.run(['undo', '--yes']);
    assert.deepEqual(profile.editorFiles(), before);
  });

  it('come back from the shelf after a crash, unless the chat has made others since', async () => {
    const workspace = await workspaceWithEdits();
    const store = vscodeStore(profile.userData, workspace.id);
    const folder = path.join(workspace.root, path.dirname(STATE));
    const shelve = () =>
      throughDoor(
        profile.userData,
        'upkeep',
        () => {},
        (door) => shelveEdits(door, store, A),
      );
    writeFiles(folder, { 'contents/abc': 'edited' });
    const before = profile.editorFiles();
    await shelve();
    assert.ok(!fs.existsSync(folder));
    writeFiles(folder, { 'state.json': '{}' });
    await unshelveEdits(profile.userData, store);
    assert.deepEqual(profile.editorFiles(), before);

    await shelve();
    writeFiles(folder, { 'state.json': '{}', 'contents/def': 'edited again' });
    const since = profile.editorFiles();
    await unshelveEdits(profile.userData, store);
    assert.deepEqual(profile.editorFiles(), since);
  });

  it('are marked as kept for a deleted chat that is restored', async () => {
    const workspace = await workspaceWithEdits();
    await profile.run(['backup']);
    fs.rmSync(path.join(workspace.chats, `${A}.jsonl`));
    await profile.run(['restore', A, '--yes']);
    assert.deepEqual([await workspace.listed(), statesIn(workspace)[1]], [{ [A]: 'Chat 1' }, KEPT]);
  });

  it('are not put back from the shelf through a link', async function () {
    if (process.platform === 'win32') this.skip();
    const workspace = await profile.workspace(numberedChats(1));
    const folder = path.join(workspace.root, path.dirname(STATE));
    writeFiles(`${folder}.chat-rescue`, { 'contents/abc': 'edited' });
    writeFiles(workspace.project, { mine: 'mine' });
    fs.symlinkSync(workspace.project, folder);
    await assert.rejects(unshelveEdits(profile.userData, vscodeStore(profile.userData, workspace.id)), /is a link/);
    assert.deepEqual(fs.readdirSync(workspace.project), ['mine']);
  });

  it('are left to VS Code in a chat that it lists', async () => {
    await workspaceWithEdits({ keys: { [INDEX_KEY]: indexOf(entry(A, 'Chat 1')) } });
    const before = profile.editorFiles();
    await profile.repair();
    assert.deepEqual(profile.editorFiles(), before);
  });

  it('are marked as kept in the copy of a chat that is brought over', async () => {
    const keys = { [INDEX_KEY]: indexOf(entry(A, 'Chat 1')) };
    const stale = await workspaceWithEdits({ id: '0'.repeat(32), keys });
    const live = await profile.workspace();
    await profile.repair(['--merge']);
    assert.deepEqual([statesIn(stale)[1], statesIn(live)], [UNDECIDED, [UNDECIDED, KEPT, UNDONE, KEPT]]);
  });
});
