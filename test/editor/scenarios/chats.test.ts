import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { PaneRecord } from '../../../src/storage/pane-records';
import { chatLog, entry, first, idOf, indexOf, lines, numberedChats, START } from '../../support/chats';
import { INDEX_KEY } from '../../support/database';
import { readFiles, ROOT, writeFiles } from '../../support/files';
import { Profile } from '../../support/profile';
import { eventually } from '../../support/wait';
import { minorVersion } from '../support/code-server';
import { recordedPanes, recordedWindows } from '../support/roo';
import { useEditors } from '../support/suite';

describe('Finding and reopening chats', () => {
  const newEditor = useEditors({ since: 109 });

  it('shows thirteen chats of which VS Code lists one, and reopens them ready to continue', async () => {
    const editor = await newEditor();
    writeFiles(editor.chatFolder(), {
      ...numberedChats(13),
      [`${idOf(7)}.jsonl`]: chatLog(idOf(8), ['Chat 7'], START + 7000),
      [`${idOf(20)}.jsonl`]: lines(first(idOf(20))),
      [`${idOf(21)}.jsonl`]: '\0'.repeat(99),
    });
    await editor.storeKey(INDEX_KEY, indexOf(entry(idOf(1), 'My own name'), entry(idOf(30), 'No file')));
    let window = await editor.open();
    await window.showTree();
    await window.expectRow('Needs attention', '14 chats');
    for (let n = 2; n <= 13; n++) await window.expectRow(`Chat ${n}`, 'not listed');
    await window.expectRow('My own name', 'listed');
    await window.expectRow('No file', 'orphaned');
    await window.page.locator('.activitybar [aria-label*="13 lost chats"]').first().waitFor();
    await window.answer('12 chats are on disk but lost', 'Stop asking');

    await window.reopen('Chat 00000021');
    await window.notification('was not opened, because that could destroy it').waitFor();
    await window.reopen('Chat 7');
    await window.expectPrompts(['Chat 7']);
    await window.expectRow('Chat 7', 'Chat tab, column 1');
    await window.send('One more');
    await window.reopen('My own name');
    await window.expectPrompts(['Chat 1']);
    await window.closeTabs();
    await window.expectHistory(['Chat 7', 'My own name', 'No file']);
    await window.expectRow('Chat 7', 'listed');

    writeFiles(editor.chatFolder(), {
      [`${idOf(40)}.jsonl`]: chatLog(idOf(40), ['Written [meanwhile](command:x) $(bug)']),
    });
    await window.expectRow('Written [meanwhile](command:x) $(bug)', 'not listed');

    await window.rightClick('Chat 5', 'Open in side panel');
    await window.expectPrompts(['Chat 5'], '.part.auxiliarybar');
    // On its way to the side panel, the chat is on record as a tab.
    await eventually(() =>
      assert.deepEqual(
        recordedPanes(editor).map(({ chatId, tab }) => [chatId, tab]),
        [[idOf(5), undefined]],
      ),
    );
    await editor.crash();
    window = await editor.open();
    await window.answer('closed unexpectedly with 1 chat session open: “Chat 5”', 'Restore');
    await window.expectPrompts(['Chat 5'], '.part.auxiliarybar');
  });

  it('lists and repairs the chats of an empty window', async () => {
    const editor = await newEditor();
    writeFiles(path.join(editor.userData, 'User', 'globalStorage', 'emptyWindowChatSessions'), numberedChats(2));
    const window = await editor.open(null);
    // Only the record of a second window, since a real one would overwrite the index at any moment.
    const appPid = await eventually(() => recordedWindows(editor)[0].appPid);
    const other = new PaneRecord(editor.userData, { key: 'empty-window/other', slot: '', appPid });
    await other.inherit();
    other.save({ closed: false, panes: [], waiting: [] });
    await window.showTree();
    await window.expectRow('Chat 2', 'not listed');
    await window.repair('Repair now');
    await window.notification('Listed 2 chats.').waitFor();
    await window.notification('Another window shares this list').waitFor();
    await window.expectHistory(['Chat 1', 'Chat 2']);
    assert.deepEqual(await window.tabs(), [[]]);
  });
});

describe('Reading a browser’s index', () => {
  const newEditor = useEditors();

  it('gives each window its own, when two that opened in the same second ask at once', async () => {
    const editor = await newEditor({ settings: { 'chatRescue.offerRepair': false } });
    const other = path.join(editor.root, 'other');
    fs.mkdirSync(other);
    for (const project of [editor.project, other]) writeFiles(editor.chatFolder(project), numberedChats(1));
    await editor.storeKey(INDEX_KEY, indexOf(entry(idOf(1), 'Renamed here')));
    // A window's log is named after the time of day.
    await editor.browser.addInitScript(() => {
      for (const unit of ['Date', 'Hours', 'Minutes', 'Seconds']) Date.prototype[`get${unit}`] = () => 1;
    });
    const windows = [await editor.open(), await editor.open(other)];
    const logs = await windows[1].run((vscode) => vscode.workspace.fs.readDirectory(vscode.Uri.parse('vscode-log:/')));
    assert.equal(logs.length, 1);

    const refreshed = async (vscode) => {
      const { tree } = await vscode.extensions.getExtension('chat-rescue.chat-rescue').activate();
      await vscode.commands.executeCommand('chatRescue.refresh');
      const [{ children }] = await tree.getChildren();
      return children.map(({ chat }) => `${chat.title}, ${chat.state}`);
    };
    for (let round = 0; round < 5; round++) {
      assert.deepEqual(await Promise.all(windows.map((window) => window.run(refreshed))), [
        ['Renamed here, listed'],
        ['Chat 1, unlisted'],
      ]);
    }
  });
});

describe('An index that the command line rebuilt', () => {
  const newEditor = useEditors();

  it('is accepted by the editor', async () => {
    const samples = path.join(ROOT, 'test', 'fixtures', 'vscode');
    const version = fs.readdirSync(samples).find((name) => name.startsWith(`1.${minorVersion()}.`)) ?? '1.114.0';
    const files = Object.fromEntries(
      Object.entries(readFiles(path.join(samples, version, 'chatSessions'))).map(([name, text]) => [
        name,
        Buffer.from(text, 'latin1'),
      ]),
    );
    const profile = new Profile();
    const workspace = await profile.workspace(files);
    await profile.repair();
    const titles = Object.values(await workspace.listed());
    assert.ok(titles.length >= 5);

    const editor = await newEditor();
    writeFiles(editor.chatFolder(), files);
    await editor.storeKey(INDEX_KEY, (await workspace.keys())[INDEX_KEY]);
    const window = await editor.open();
    // Before 1.109 the list also has the side panel's own empty chat.
    await window.expectHistory(minorVersion() < 109 ? [...titles, 'New Chat'] : titles);
  });
});
