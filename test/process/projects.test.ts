import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chatUri } from '../../src/formats/vscode/chat-uri';
import { evidenceFor } from '../../src/repair/projects/evidence';
import { vscodeStore } from '../../src/sources/vscode/stores';
import {
  chatLog,
  entry,
  first,
  idOf,
  indexOf,
  lines,
  numberedChats,
  push,
  session,
  START,
  turn,
} from '../support/chats';
import { DAMAGED_FILES } from '../support/damage';
import { INDEX_KEY, listedIn, MARKS_KEY } from '../support/database';
import { promptsIn } from '../support/editor-model';
import { readFiles, writeFiles } from '../support/files';
import { Profile } from '../support/profile';
import { taskFiles, taskId } from '../support/roo-tasks';

const [A, B] = [1, 2].map(idOf);
const STALE = '0'.repeat(32);
const log = (id, ...prompts) => ({ [`${id}.jsonl`]: chatLog(id, prompts) });

describe('Bringing chats over', () => {
  let profile;
  beforeEach(() => void (profile = new Profile()));
  const promptsOfAll = async (workspace) =>
    Object.keys(await workspace.listed())
      .map((id) => promptsIn(workspace.files(), id).join())
      .sort();

  it('copies titles, marks and side files, changes nothing a second time, and is undone', async () => {
    const keys = {
      [INDEX_KEY]: indexOf(entry(A, 'Mine')),
      [MARKS_KEY]: JSON.stringify([{ resource: chatUri(A), archived: true }]),
    };
    const stale = await profile.workspace({ ...log(A, 'one'), [`${A}.resources/a.png`]: 'png' }, { id: STALE, keys });
    writeFiles(stale.root, { [`chatEditingSessions/${A}/state.json`]: '{}' });
    const live = await profile.workspace();
    const before = profile.editorFiles();
    assert.match((await profile.run()).out, /--merge/);
    await profile.repair(['--merge']);
    assert.deepEqual(
      [await live.listed(), (await live.keys())[MARKS_KEY], live.files()],
      [{ [A]: 'Mine' }, keys[MARKS_KEY], stale.files()],
    );
    assert.ok(fs.existsSync(path.join(live.root, 'chatEditingSessions', A, 'state.json')));
    const merged = profile.editorFiles();
    await profile.repair(['--merge']);
    assert.deepEqual(profile.editorFiles(), merged);

    await profile.run(['undo', '--yes']);
    await profile.run(['undo', '--yes']);
    assert.deepEqual(profile.editorFiles(), before);
    await profile.repair(['--merge']);
    assert.deepEqual(await live.listed(), { [A]: 'Mine' });
  });

  it('does not bring back a turn that the user has undone since', async () => {
    await profile.workspace(log(A, 'one', 'two'), { id: STALE });
    const live = await profile.workspace();
    await profile.repair(['--merge']);
    for (const since of [{ ...push(), i: 1 }, push(turn('another'))]) {
      fs.appendFileSync(path.join(live.chats, `${A}.jsonl`), lines(since));
      const before = live.files();
      await profile.repair(['--merge']);
      assert.deepEqual(live.files(), before);
    }
  });

  it('is not undone for a chat whose source has lost turns since, but is for one whose source has grown', async () => {
    const stale = await profile.workspace({ ...log(A, 'one', 'two'), ...log(B, 'other') }, { id: STALE });
    await profile.repair();
    const live = await profile.workspace();
    await profile.repair(['--merge']);
    writeFiles(stale.chats, { ...log(A), ...log(B, 'other', 'more') });
    await profile.run(['undo', '--yes']);
    assert.deepEqual(await promptsOfAll(live), ['one,two']);
  });

  it('is undone for a chat that was brought from a flat file behind an empty log', async () => {
    await profile.workspace(DAMAGED_FILES['an empty log over a flat twin'](A, ['one', 'two']), { id: STALE });
    const live = await profile.workspace();
    await profile.repair([live.id, '--adopt', STALE]);
    assert.deepEqual(await promptsOfAll(live), ['one,two']);
    await profile.run(['undo', '--yes']);
    assert.deepEqual(live.files(), {});
  });

  it('says when a chat that it brings is too old to be listed', async () => {
    await profile.workspace({ [`${idOf(99)}.jsonl`]: chatLog(idOf(99), ['Old'], START - 1e6) }, { id: STALE });
    const live = await profile.workspace(numberedChats(25));
    await profile.repair();
    assert.match((await profile.repair(['--merge'])).out, /1 chat is too old for VS Code to list/);
    assert.equal((await profile.states(live.id))[idOf(99)], 'over-cap');
  });

  it('keeps both of two copies that diverged, under ids of their own, and follows the one that grows', async () => {
    const stale = await profile.workspace(log(A, 'one', 'left'), { id: STALE });
    const live = await profile.workspace(log(A, 'one', 'right'));
    await profile.repair(['--merge']);
    writeFiles(stale.chats, log(A, 'one', 'left', 'further'));
    await profile.repair(['--merge']);
    assert.deepEqual(await promptsOfAll(live), ['one,left,further', 'one,right']);
    const requestIds = Object.values(live.files())
      .join()
      .match(/"requestId":"[^"]+"/g);
    assert.equal(new Set(requestIds).size, requestIds.length);
  });

  it('takes a longer flat file over a shorter log, and an answer that went on over one that was cut off', async () => {
    const answered = (value) => turn('one', START, { response: [{ value }] });
    await profile.workspace(
      {
        [`${A}.json`]: JSON.stringify(session(A, [turn('one'), turn('two')])),
        [`${B}.jsonl`]: lines(first(B, [answered('Half and whole')])),
      },
      { id: STALE },
    );
    const live = await profile.workspace({ ...log(A, 'one'), [`${B}.jsonl`]: lines(first(B, [answered('Half')])) });
    await profile.repair(['--merge']);
    assert.deepEqual(await promptsOfAll(live), ['one', 'one,two']);
    assert.match(live.files()[`${B}.jsonl`], /Half and whole/);
  });

  it('gives a rename and a mark to a chat that is here already, as a repair of its own that undo takes back', async () => {
    const marks = JSON.stringify([{ resource: chatUri(B), archived: true }]);
    await profile.workspace(
      { ...log(A, 'one'), ...log(B, 'two') },
      { id: STALE, keys: { [INDEX_KEY]: indexOf(entry(A, 'Mine'), entry(B, 'two')), [MARKS_KEY]: marks } },
    );
    const live = await profile.workspace({ ...log(A, 'one'), ...log(B, 'two') });
    await profile.repair();
    await profile.repair(['--merge']);
    assert.deepEqual([await live.listed(), (await live.keys())[MARKS_KEY]], [{ [A]: 'Mine', [B]: 'two' }, marks]);
    const { undone } = await profile.json(['undo', '--yes']);
    assert.deepEqual(
      [undone.map(({ what }) => what), await live.listed()],
      [['entry', 'mark'], { [A]: 'one', [B]: 'two' }],
    );
  });

  it('keeps a title that was chosen here when a longer copy replaces the file', async () => {
    await profile.workspace(log(A, 'one', 'two'), { id: STALE });
    const live = await profile.workspace({ [`${A}.jsonl`]: lines(first(A, [turn('one')], { customTitle: 'Chosen' })) });
    await profile.repair(['--merge']);
    assert.deepEqual([await live.listed(), await promptsOfAll(live)], [{ [A]: 'Chosen' }, ['one,two']]);
  });

  it('is not undone once the chat has become the only copy', async () => {
    const stale = await profile.workspace(log(A, 'one'), { id: STALE });
    const live = await profile.workspace();
    await profile.repair([live.id, '--merge']);
    fs.rmSync(stale.root, { recursive: true });
    assert.match((await profile.run(['undo', '--yes'])).out, /now the only copy/);
    assert.deepEqual(await promptsOfAll(live), ['one']);
  });

  it('writes no file into a workspace whose index is from a later editor', async () => {
    await profile.workspace(log(A, 'one'), { id: STALE });
    const live = await profile.workspace({}, { keys: { [INDEX_KEY]: '{"version":2}' } });
    await profile.repair(['--merge'], { code: 1 });
    assert.deepEqual(live.files(), {});
  });

  it('does not bring back a chat that was deleted after it came', async () => {
    await profile.workspace(log(A, 'one'), { id: STALE });
    const live = await profile.workspace();
    await profile.repair(['--merge']);
    fs.rmSync(path.join(live.chats, `${A}.jsonl`));
    await profile.repair(['--merge', '--remove-orphans']);
    assert.deepEqual(live.files(), {});
  });

  it('makes the storage folder that VS Code will use for a project that was cloned again', async () => {
    const { root, database } = await profile.workspace();
    fs.rmSync(root, { recursive: true });
    await profile.workspace(log(A, 'one'), { id: STALE });
    await profile.repair(['--merge']);
    assert.deepEqual(
      [await listedIn(database), Object.keys(readFiles(root)).includes('workspace.json')],
      [{ [A]: 'one' }, true],
    );
  });

  it('adopts the chats and the tasks of a renamed project, both named by their folders', async () => {
    const old = await profile.workspace(log(A, 'one'), { name: 'old' });
    writeFiles(profile.tasks, {
      ...taskFiles(taskId(1), 'A task', old.project),
      [`${taskId(1)}/ui_messages.json`]: '[]',
    });
    fs.renameSync(old.project, path.join(profile.home, 'projects', 'new'));
    await profile.repair(['projects/new', '--adopt', 'projects/old']);
    const { sessions } = await profile.json(['sessions', 'projects/new']);
    assert.deepEqual(
      sessions.map(({ title, state }) => [title, state]),
      [
        ['one', 'listed'],
        ['A task', 'listed'],
      ],
    );
  });

  it('says where an orphan’s file is, and fetches it only when asked', async () => {
    const other = await profile.workspace(log(A, 'one'), {
      name: 'client/app',
      keys: { [INDEX_KEY]: indexOf(entry(A, 'one')) },
    });
    const live = await profile.workspace({}, { keys: { [INDEX_KEY]: indexOf(entry(A, 'Mine')) } });
    assert.match(
      (await profile.repair()).out,
      new RegExp(`in ${other.id.slice(0, 8)} app, which looks like the same project`),
    );
    await profile.repair(['--merge']);
    assert.deepEqual(live.files(), {});
    await profile.repair(['--recover-orphans']);
    assert.deepEqual([await live.listed(), live.files()], [{ [A]: 'Mine' }, other.files()]);
  });
});

describe('Evidence that another storage folder is this project’s', () => {
  let profile, here;
  beforeEach(() => {
    profile = new Profile();
    here = path.join(profile.home, 'projects', 'app');
  });
  const evidence = ({ id }, orphanIds = []) => {
    const uri = pathToFileURL(here).href;
    return evidenceFor(
      profile.userData,
      { uri, folders: [{ uri, path: here }], orphanIds: new Set(orphanIds) },
      vscodeStore(profile.userData, id),
    )?.kind;
  };
  const mentioning = (root, names) => ({
    [`${A}.jsonl`]: lines(
      first(A, [
        turn('one', START, { contentReferences: names.map((name) => ({ reference: { path: `${root}/${name}` } })) }),
      ]),
    ),
  });

  it('is the same URI, or a workspace file with the same folder', async () => {
    assert.equal(evidence(await profile.workspace(numberedChats(1), { id: STALE })), 'same-uri');
    writeFiles(profile.home, { 'all.code-workspace': '{ "folders": [{ "path": "projects/app" },] }' });
    assert.equal(
      evidence(
        await profile.workspace(numberedChats(1), {
          id: STALE,
          uri: pathToFileURL(path.join(profile.home, 'all.code-workspace')).href,
        }),
      ),
      'folder',
    );
  });

  it('is the same folder under its earlier name', async () => {
    const old = await profile.workspace({}, { name: 'old' });
    fs.writeFileSync(path.join(old.chats, `${A}.jsonl`), chatLog(A, ['one']));
    fs.utimesSync(path.join(old.chats, `${A}.jsonl`), new Date(), new Date(Date.now() + 1000));
    fs.renameSync(old.project, here);
    assert.equal(evidence(old), 'inode');
  });

  it('is an id in our index, or the files that its chats mention', async () => {
    writeFiles(here, { 'src/billing.ts': '', 'src/invoice.ts': '' });
    const remote = await profile.workspace(mentioning('/workspaces/app', ['src/billing.ts', 'src/invoice.ts']), {
      id: STALE,
      uri: 'vscode-remote://dev-container+1/workspaces/app',
    });
    assert.deepEqual([evidence(remote, [A]), evidence(remote)], ['index', 'paths']);
  });

  it('is never a shared name, files that every project has, or a project that is still there', async () => {
    const names = ['package.json', 'README.md', 'src/index.ts', 'src/billing.ts', 'src/invoice.ts'];
    writeFiles(here, Object.fromEntries(names.map((name) => [name, ''])));
    assert.equal(
      evidence(
        await profile.workspace(mentioning('/gone/app', names.slice(0, 3)), { id: STALE, uri: 'file:///gone/app' }),
      ),
      undefined,
    );
    assert.equal(
      evidence(
        await profile.workspace(mentioning(path.join(profile.home, 'projects/two/app'), names), { name: 'two/app' }),
      ),
      undefined,
    );
  });
});
