import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { entry, idOf, indexOf, numberedChats } from '../../support/chats';
import { INDEX_KEY } from '../../support/database';
import { readFiles, writeFiles } from '../../support/files';
import { eventually } from '../../support/wait';
import { useEditors } from '../support/suite';

describe('Safety copies', () => {
  const newEditor = useEditors({ since: 109 });

  it('bring back a chat that VS Code deleted, ready for a new turn, and can be erased', async () => {
    const editor = await newEditor();
    const file = path.join(editor.chatFolder(), `${idOf(1)}.jsonl`);
    writeFiles(editor.chatFolder(), numberedChats(1));
    await editor.storeKey(INDEX_KEY, indexOf(entry(idOf(1), 'Renamed')));
    const window = await editor.open();
    await window.showTree();
    await window.notification('keeps private safety copies').waitFor();
    assert.equal(await window.notification('lost').count(), 0);

    await window.start('workbench.action.chat.clearHistory');
    await eventually(async () => {
      const dialog = window.page.locator('.monaco-dialog-box').getByRole('button', { name: /^Delete/ });
      if (await dialog.isVisible()) await dialog.click();
      assert.ok(!fs.existsSync(file));
    });
    await window.expectRow('Renamed', 'deleted');
    await window.row('Renamed').click();
    await window.expectInWebview('Answer to Chat 1');
    await window.closeTabs();

    await window.rightClick('Renamed', 'Restore from safety copy');
    await window.repair('Repair now', null);
    await window.notification('Brought 1 chat, listed 1 chat.').waitFor();
    await window.expectHistory(['Renamed']);
    await window.reopen('Renamed');
    await window.send('Back again');
    await window.expectPrompts(['Chat 1', 'Back again']);

    await window.command('notifications.clearAll');
    await window.run((vscode) => vscode.workspace.getConfiguration('chatRescue').update('safetyCopies', false, true));
    await window.answer('Safety copies are off', 'Erase');
    await eventually(() =>
      assert.deepEqual(readFiles(path.join(editor.userData, 'chat-rescue', 'store', 'copies')), {}),
    );
  });

  it('are counted, and a deleted chat can be forgotten', async () => {
    const editor = await newEditor({ settings: { 'chatRescue.offerRepair': false } });
    writeFiles(editor.chatFolder(), numberedChats(2));
    const window = await editor.open();
    await window.showTree();
    await window.notification('keeps private safety copies').waitFor();
    fs.rmSync(path.join(editor.chatFolder(), `${idOf(1)}.jsonl`));
    await window.expectRow('Chat 1', 'deleted');

    await window.start('chatRescue.showSpace');
    await window.answer('Copies of 2 chats, 1 of them lost', 'Forget lost chats…');
    await window.choose('Chat 1');
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await window.confirm('Forget');
    await window.row('Chat 1').waitFor({ state: 'hidden' });
    await eventually(() =>
      assert.doesNotMatch(JSON.stringify(readFiles(path.join(editor.userData, 'chat-rescue'))), /Chat 1/),
    );
  });
});
