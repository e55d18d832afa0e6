import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { idOf, indexOf, numberedChats } from '../../support/chats';
import { INDEX_KEY } from '../../support/database';
import { writeFiles } from '../../support/files';
import { eventually } from '../../support/wait';
import { useEditors } from '../support/suite';

describe('A lost chat with edits that were neither kept nor undone', () => {
  const newEditor = useEditors({ since: 109 });

  it('keeps them when it is listed and reopened, but puts no old text into a file that has changed since', async () => {
    const editor = await newEditor({ settings: { 'chatRescue.offerRepair': false, 'files.autoSave': 'off' } });
    const names = ['changed.txt', 'unsaved.txt', 'same.txt'];
    const [changed, unsaved] = names.map((name) => path.join(editor.project, name));
    const state = path.join(editor.chatFolder(), '..', 'chatEditingSessions', idOf(1), 'state.json');
    const undecided = () =>
      JSON.parse(fs.readFileSync(state, 'utf8'))
        .recentSnapshot.entries.filter((entry) => entry.state === 0)
        .map(({ resource }) => path.basename(resource));
    writeFiles(editor.chatFolder(), numberedChats(1));
    writeFiles(editor.project, Object.fromEntries(names.map((name) => [name, 'first\n'])));

    let window = await editor.open();
    await window.showTree();
    await window.reopen('Chat 1');
    for (const name of names) await window.send(`Edit ${name}`);
    await eventually(async () => {
      await window.command('workbench.action.files.saveAll');
      assert.deepEqual(undecided().sort(), names.toSorted());
      for (const name of names)
        assert.equal(fs.readFileSync(path.join(editor.project, name), 'utf8'), 'edited\nfirst\n');
    });
    await editor.crash();

    fs.writeFileSync(changed, 'months of work\n');
    await editor.inStateStore('store.clear()');
    await editor.storeKey(INDEX_KEY, indexOf());
    window = await editor.open();
    await window.openFile(unsaved);
    await window.run((vscode) =>
      vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'typed ')),
    );
    await window.repair('Repair now');
    await window.notification('Settled 1 chat, listed 1 chat.').waitFor();
    assert.deepEqual(undecided().sort(), ['same.txt', 'unsaved.txt']);
    await window.showTree();
    await window.reopen('Chat 1');
    await window.page.getByText('1 file changed').first().waitFor();

    const textOf = (file) =>
      window.run(async (vscode, file) => (await vscode.workspace.openTextDocument(file)).getText(), file);
    assert.deepEqual([await textOf(changed), await textOf(unsaved)], ['months of work\n', 'typed edited\nfirst\n']);
  });
});
