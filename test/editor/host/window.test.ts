import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { chatLog, idOf } from '../../support/chats';
import { writeFiles } from '../../support/files';
import { eventually } from '../../support/wait';

describe('In the extension host', () => {
  let tree, chatFolder;
  const extension = vscode.extensions.getExtension('chat-rescue.chat-rescue');
  const rowOf = (id) =>
    eventually(async () => {
      const rows = (await tree.getChildren()).flatMap(({ children }) => children);
      return rows.find(({ chat }) => chat.id === id) ?? assert.fail(`no row for ${id}`);
    });
  const labels = () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label));

  before(async () => void ({ tree, chatFolder } = await extension.activate()));
  afterEach(() => vscode.commands.executeCommand('workbench.action.closeAllEditors'));

  it('every command of the manifest is registered', async () => {
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      extension.packageJSON.contributes.commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it('a chat that appears on disk gets a row, with its state in words', async () => {
    writeFiles(chatFolder, { [`${idOf(1)}.jsonl`]: chatLog(idOf(1), ['Appeared']) });
    await eventually(async () => {
      const row = await rowOf(idOf(1));
      assert.match(
        tree.resolveTreeItem(tree.getTreeItem(row), row).tooltip,
        /^Appeared\n1 turn[^]*Not listed: the chat is intact/,
      );
    });
    await vscode.commands.executeCommand('chatRescue.read', await rowOf(idOf(1)));
    await eventually(() => assert.deepEqual(labels(), ['Appeared']));
  });

  it('an unlisted chat reopens, and the editor lists it once its tab closes', async function () {
    if (Number(vscode.version.split('.')[1]) < 109) this.skip();
    writeFiles(chatFolder, { [`${idOf(2)}.jsonl`]: chatLog(idOf(2), ['Reopened']) });
    await vscode.commands.executeCommand('chatRescue.reopen', await rowOf(idOf(2)));
    assert.deepEqual(labels(), ['Reopened']);
    await vscode.commands.executeCommand('workbench.action.closeAllEditors');
    await eventually(async () => assert.equal((await rowOf(idOf(2))).chat.state, 'listed'));
  });
});
