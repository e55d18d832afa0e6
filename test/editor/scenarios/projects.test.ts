import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { chatLog, idOf, numberedChats } from '../../support/chats';
import { readFiles, writeFiles } from '../../support/files';
import { taskFiles, taskId } from '../../support/roo-tasks';
import { eventually } from '../../support/wait';
import { readTaskFile, tasksFolder } from '../support/roo';
import { useEditors } from '../support/suite';

describe('Chats that follow their project', () => {
  const newEditor = useEditors({ since: 109 });

  it('come back after the folder is renamed, and again after a second folder is added', async () => {
    const editor = await newEditor();
    writeFiles(editor.chatFolder(), numberedChats(2));
    writeFiles(tasksFolder(editor), taskFiles(taskId(1), 'A task', editor.project));
    const originals = readFiles(editor.chatFolder());
    let window = await editor.open();
    await eventually(() => assert.ok(fs.existsSync(path.join(editor.userData, 'chat-rescue', 'projects'))));
    await window.page.goto('about:blank');

    const renamed = path.join(editor.root, 'renamed');
    fs.renameSync(editor.project, renamed);
    window = await editor.open(renamed);
    await window.showTree();
    await window.expectRow('From “project”', '3 chats');
    await window.answer(
      'Found 3 chats of this project in “project”: they were held in this same folder',
      'Bring them over',
    );
    await window.repair('Repair now', null);
    await window.notification('Brought 3 chats, listed 2 chats.').waitFor();
    await window.expectHistory(['Chat 1', 'Chat 2']);
    await window.expectRow('A task', 'listed, Roo Code');
    assert.equal(readTaskFile(editor, taskId(1), 'history_item.json').workspace, renamed);
    assert.deepEqual(readFiles(editor.chatFolder()), originals);
    await window.page.goto('about:blank');

    const workspace = path.join(editor.root, 'both.code-workspace');
    writeFiles(editor.root, {
      'second/file.txt': '',
      'both.code-workspace': JSON.stringify({
        folders: [{ path: 'renamed' }, { path: 'second' }],
      }),
    });
    window = await editor.open(workspace);
    await eventually(async () => {
      // The editor can miss a workspace file as it starts, and restarts the extension host if it finds it later.
      const folders = await window.run((vscode) => vscode.workspace.workspaceFolders?.length).catch(() => 0);
      if (folders !== 2) await window.reloadPage();
      assert.equal(folders, 2);
    }, 90_000);
    await window.showTree();
    await window.tree.getByText('From “').first().waitFor();
    await window.start('chatRescue.bringEarlier');
    await window.repair('Repair now', null);
    await window.notification('Brought 2 chats, listed 2 chats.').waitFor();
    await window.expectHistory(['Chat 1', 'Chat 2']);
  });

  it('are not taken from another project of the same name, unless the user picks them', async () => {
    const editor = await newEditor();
    const namesake = path.join(editor.root, 'client', 'project');
    writeFiles(namesake, { 'notes.txt': 'notes\n' });
    writeFiles(editor.chatFolder(namesake), { [`${idOf(1)}.jsonl`]: chatLog(idOf(1), ['For the client']) });
    let window = await editor.open(namesake);
    await eventually(() => assert.ok(fs.existsSync(path.join(editor.userData, 'chat-rescue', 'projects'))));
    await window.page.goto('about:blank');
    fs.rmSync(namesake, { recursive: true });

    window = await editor.open();
    await window.showTree();
    await window.tree.getByText('This window has no chats on disk yet').waitFor();
    await window.start('chatRescue.whyMissing');
    await window.choices.filter({ hasText: '1 chat in a workspace of the same name' }).waitFor();
    assert.equal(await window.choices.filter({ hasText: 'earlier storage folder' }).count(), 0);
    await window.choose('same name');
    await window.choose('client/project');
    await window.choices.filter({ hasText: 'For the client' }).waitFor();
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.repair('Repair now', null);
    await window.notification('Brought 1 chat, listed 1 chat.').waitFor();
    await window.expectHistory(['For the client']);
  });
});
