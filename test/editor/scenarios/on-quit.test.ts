import assert from 'node:assert/strict';
import path from 'node:path';
import { chatUri } from '../../../src/formats/vscode/chat-uri';
import { chatLog, entry, first, idOf, indexOf, lines, numberedChats } from '../../support/chats';
import { INDEX_KEY, listedIn, MARKS_KEY, readDatabase, writeDatabase } from '../../support/database';
import { readFiles, writeFiles } from '../../support/files';
import { eventually } from '../../support/wait';
import { minorVersion } from '../support/code-server';
import { DesktopApp } from '../support/desktop-app';
import { useEditors } from '../support/suite';

const QUIET = { settings: { 'chatRescue.offerRepair': false } };

describe('Repair on quit', () => {
  const newEditor = useEditors();

  it('stays pending until the app has quit, can be cancelled, and is reported and undone at the next start', async () => {
    const editor = await newEditor(QUIET);
    writeFiles(editor.chatFolder(), numberedChats(3));
    const app = await DesktopApp.around(editor, { [INDEX_KEY]: indexOf(entry(idOf(1), 'Renamed')) });
    let window = await editor.open();
    if (minorVersion() < 109) {
      await window.showTree();
      await window.reopen('Chat 2');
      await window.answer('cannot open a chat for an extension', 'Repair chat index');
    } else {
      await window.start('chatRescue.repair');
    }
    await window.choices.filter({ hasText: 'List: Chat 3' }).waitFor();
    assert.equal(await window.choices.filter({ hasText: 'Repair now' }).count(), minorVersion() < 109 ? 0 : 1);
    await window.choose('Repair on quit');
    const status = window.page.locator('.statusbar-item', { hasText: 'Chat repair pending' });
    await status.click();
    await window.answer('is pending', 'Cancel it');
    await status.waitFor({ state: 'hidden' });

    await window.repair('Repair on quit');
    await status.waitFor();
    assert.deepEqual(await listedIn(app.database), { [idOf(1)]: 'Renamed' });
    await app.quit(window);
    assert.deepEqual(await listedIn(app.database), { [idOf(1)]: 'Renamed', [idOf(2)]: 'Chat 2', [idOf(3)]: 'Chat 3' });

    app.start();
    window = await editor.open();
    await window.answer('While the editor was closed, Chat Rescue listed 2 chats.', 'Undo');
    await window.confirm('Undo');
    await window.notification('a helper takes that back').waitFor();
    await app.quit(window);
    assert.deepEqual(await listedIn(app.database), { [idOf(1)]: 'Renamed' });
  });

  it('recovers orphans, removes orphaned and empty entries, and repairs every workspace', async () => {
    const [archived, elsewhere, gone, empty, lost] = [1, 2, 3, 4, 5].map(idOf);
    const editor = await newEditor(QUIET);
    const other = path.join(editor.userData, 'User', 'workspaceStorage', 'a'.repeat(32));
    writeFiles(editor.chatFolder(), { ...numberedChats(1), [`${empty}.jsonl`]: lines(first(empty)) });
    writeFiles(path.join(other, 'chatSessions'), {
      [`${elsewhere}.jsonl`]: chatLog(elsewhere, ['Elsewhere']),
      [`${lost}.jsonl`]: chatLog(lost, ['Lost there']),
    });
    await writeDatabase(path.join(other, 'state.vscdb'), {});
    const app = await DesktopApp.around(editor, {
      [INDEX_KEY]: indexOf(
        entry(archived, 'Chat 1'),
        entry(elsewhere, 'Elsewhere'),
        entry(gone, 'Gone'),
        entry(empty, 'New Chat', { isEmpty: true }),
      ),
      [MARKS_KEY]: JSON.stringify([{ resource: chatUri(archived), archived: true }]),
    });
    const window = await editor.open();
    await window.showTree();
    await window.expectRow('Chat 1', 'archived');

    await window.repair('Repair now', 'chatRescue.recoverOrphans');
    await window.notification('Brought 1 chat.').waitFor();
    // The editor shows no toast for a notification that follows three others closely.
    const pending = () =>
      Object.entries(readFiles(path.join(editor.userData, 'chat-rescue', 'pending'))).filter(([name]) =>
        name.endsWith('.json'),
      );
    for (const [command, change] of [
      ['removeOrphans', 'Unlist: Gone'],
      ['removeEmpty', 'Unlist: New Chat'],
      ['repairAll', 'List: Lost there'],
    ]) {
      const before = pending();
      await window.start(`chatRescue.${command}`);
      await window.choices.filter({ hasText: change }).waitFor();
      await window.choose('Repair on quit');
      await eventually(() => assert.notDeepEqual(pending(), before));
    }
    await app.quit(window);
    const { entries } = JSON.parse((await readDatabase(app.database))[INDEX_KEY]);
    assert.deepEqual(Object.keys(entries), [archived, elsewhere]);
    assert.deepEqual(await listedIn(path.join(other, 'state.vscdb')), {
      [elsewhere]: 'Elsewhere',
      [lost]: 'Lost there',
    });
  });
});
