import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { entry, first, idOf, indexOf, lines, numberedChats, START } from '../../support/chats';
import { DAMAGED_FILES } from '../../support/damage';
import { INDEX_KEY } from '../../support/database';
import { promptsIn } from '../../support/editor-model';
import { readFiles, writeFiles } from '../../support/files';
import { eventually } from '../../support/wait';
import { minorVersion } from '../support/code-server';
import { useEditors } from '../support/suite';

const QUIET = { settings: { 'chatRescue.offerRepair': false } };

describe('Repair now', () => {
  const newEditor = useEditors({ since: 109 });

  it('relists lost and torn chats for good, and leaves tabs, layout, typing and renames as they were', async () => {
    const editor = await newEditor(QUIET);
    writeFiles(editor.chatFolder(), {
      ...numberedChats(9),
      ...DAMAGED_FILES['a torn last line'](idOf(10), ['Torn', 'Second']),
    });
    writeFiles(editor.project, { 'other.txt': '' });
    await editor.storeKey(INDEX_KEY, indexOf(entry(idOf(1), 'Renamed', { initialLocation: 'terminal' })));
    const window = await editor.open();
    await window.openFile(path.join(editor.project, 'notes.txt'), 1);
    await window.openFile(path.join(editor.project, 'other.txt'), 2);
    await window.command('vscode.setEditorLayout', { orientation: 0, groups: [{ size: 0.3 }, { size: 0.7 }] });
    const layout = await window.command('vscode.getEditorLayout');

    await window.repair('Repair now');
    await window.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
    let typed = '';
    const done = window.notification('Healed 1 chat, listed 10 chats.');
    await eventually(async () => {
      typed += 'x';
      await window.page.keyboard.type('x');
      assert.ok(await done.isVisible());
    });
    await eventually(async () =>
      assert.equal(await window.run((vscode) => vscode.window.activeTextEditor.document.getText()), typed),
    );
    assert.deepEqual(await window.tabs(), [['notes.txt'], ['other.txt']]);
    assert.deepEqual(await window.command('vscode.getEditorLayout'), layout);

    const titles = ['Renamed', ...[2, 3, 4, 5, 6, 7, 8, 9].map((n) => `Chat ${n}`), 'Torn'];
    await window.expectHistory(titles);
    await window.command('workbench.action.files.saveAll');
    await window.reload();
    await window.expectHistory(titles);
    await window.start('chatRescue.whyMissing');
    await window.choose('Nothing is wrong');
  });

  it('puts back and lists a chat that the editor empties as its tab closes', async () => {
    const editor = await newEditor(QUIET);
    const file = path.join(editor.chatFolder(), `${idOf(2)}.jsonl`);
    writeFiles(editor.chatFolder(), numberedChats(3));
    const window = await editor.open();
    // What VS Code 1.151 does when its periodic save falls in that moment.
    const watcher = fs.watch(file, () => {
      watcher.close();
      fs.writeFileSync(file, lines(first(idOf(2))));
    });
    await window.repair('Repair now');
    await window.notification('Listed 3 chats.').waitFor({ timeout: 60_000 });
    assert.deepEqual(promptsIn(readFiles(editor.chatFolder()), idOf(2)), ['Chat 2']);
    await window.start('chatRescue.undo');
    await window.notification('There is no repair to undo').waitFor();
  });

  it('can be cancelled, lists only the newest chats up to the cap, and does not offer the rest again', async function () {
    if (minorVersion() >= 130) this.skip();
    const editor = await newEditor(QUIET);
    writeFiles(editor.chatFolder(), numberedChats(53));
    const window = await editor.open();
    await window.repair('Repair now');
    await window.page.locator('.part.editor .tab').first().waitFor();
    await window.answer('Repairing chats', 'Cancel');
    const listed = Number(/Listed (\d+)/.exec(await window.notification('Cancelled.').innerText())[1]);
    assert.deepEqual(await window.tabs(), [[]]);
    await window.repair('Repair now');
    await window.notification(`Listed ${50 - listed} chats.`).waitFor({ timeout: 60_000 });
    await window.start('chatRescue.repair');
    await window.notification('Nothing to repair. 3 chats are over VS Code’s cap').waitFor();
    await window.start('chatRescue.whyMissing');
    await window.choose('3 chats over the cap');
    await window.choose('Chat 2');
    await window.expectPrompts(['Chat 2']);
  });

  it('heals each kind of damage so that the chat opens, takes a new turn and survives a reload', async function () {
    this.timeout(300_000);
    const editor = await newEditor(QUIET);
    const chats = Object.entries(DAMAGED_FILES).map(([title, filesOf], n) => ({
      title,
      files: filesOf(idOf(n), [title, `Then ${n}`]),
      next: `Then ${n}`,
    }));
    for (const { files } of chats) writeFiles(editor.chatFolder(), files);
    const window = await editor.open();
    await window.showTree();
    const open = async ({ title }) => {
      await window.start('chatRescue.reopen');
      await window.page.getByPlaceholder('Choose a chat').fill(title);
      await window.choose(title);
    };

    await open(chats[0]);
    await window.confirm('Heal and open');
    await window.expectPrompts([chats[0].title, chats[0].next]);
    await window.closeTabs();
    await window.expectRow(chats[0].title, 'listed');
    await window.repair('Repair now');
    await window.notification(`Healed ${chats.length - 1} chats, listed ${chats.length - 1} chats.`).waitFor();
    for (const chat of chats) {
      await open(chat);
      await window.expectPrompts([chat.title, chat.next]);
      await window.send('More');
      await window.closeTabs();
    }
    await eventually(() =>
      assert.equal(
        Object.values(readFiles(editor.chatFolder())).filter((text) => text.includes('to More')).length,
        chats.length,
      ),
    );
    await window.reload();
    for (const chat of chats) {
      await open(chat);
      await window.expectPrompts([chat.title, chat.next, 'More']);
    }
  });

  it('adds the turns that only Copilot’s transcript has, when asked', async () => {
    const editor = await newEditor(QUIET);
    const event = (type, content, at) =>
      `${JSON.stringify({ type, data: { content }, timestamp: new Date(START + at).toISOString() })}\n`;
    writeFiles(editor.chatFolder(), numberedChats(1));
    writeFiles(path.join(editor.chatFolder(), '..', 'GitHub.copilot-chat', 'transcripts'), {
      [`${idOf(1)}.jsonl`]:
        event('user.message', 'Chat 1', 1001) +
        event('user.message', 'Never saved', 9000) +
        event('assistant.message', 'Half an answer', 9001),
    });
    const window = await editor.open();
    await window.showTree();
    await window.expectRow('Chat 1', 'not listed, its transcript has more');
    await window.rightClick('Chat 1', 'Recover turns from Copilot’s transcript');
    await window.repair('Repair now', null);
    await window.notification('Brought 1 chat, listed 1 chat.').waitFor();
    await window.reopen('Chat 1');
    await window.expectPrompts(['Chat 1', 'Never saved']);
    await window.page.getByText('Partial: recovered from Copilot’s transcript').waitFor();
  });
});

describe('An editor in a browser that cannot open a chat by its URI', () => {
  const newEditor = useEditors({ before: 109 });

  it('says that it cannot be repaired, and claims nothing', async () => {
    const editor = await newEditor(QUIET);
    writeFiles(editor.chatFolder(), numberedChats(2));
    const window = await editor.open();
    await window.showTree();
    await window.expectRow('Needs attention', '2 chats');
    await window.start('chatRescue.repair');
    assert.match(await window.notification('Nothing was changed').innerText(), /has no database/);
  });
});
