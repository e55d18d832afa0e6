import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { eventually } from '../../support/wait';

const HISTORY = 'workbench.action.chat.history';

/** One window of the editor, driven as a user would and, through the driver extension, as an extension could. */
export class EditorWindow {
  constructor(editor, page) {
    this.editor = editor;
    this.page = page;
  }

  /** Does something that starts a new extension host, and waits for that host. */
  async load(navigate) {
    const known = fs.readdirSync(this.editor.sockets);
    await navigate();
    this.socket = await eventually(() => {
      const name = fs.readdirSync(this.editor.sockets).find((socket) => !known.includes(socket));
      assert.ok(name, 'the extension host has not started');
      return path.join(this.editor.sockets, name);
    }, 60_000);
    await this.page.locator('.monaco-workbench').waitFor();
  }

  reload() {
    return this.load(() => this.start('workbench.action.reloadWindow'));
  }

  /** Works without a living extension host. */
  reloadPage() {
    return this.load(() => this.page.reload());
  }

  /** The editor starts a new one by itself. */
  killExtensionHost() {
    return this.load(() => process.kill(Number.parseInt(path.basename(this.socket), 10), 'SIGKILL'));
  }

  /** Runs a function in the extension host, with the `vscode` module and one JSON argument. */
  async run(work, argument) {
    const request = http.request({ socketPath: this.socket, method: 'POST' });
    request.end(JSON.stringify({ source: String(work), argument }));
    const [response] = await once(request, 'response');
    const { value, error } = await json(response);
    if (error) throw new Error(error);
    return value;
  }

  command(...call) {
    return this.run((vscode, call) => vscode.commands.executeCommand(...call), call);
  }

  /** Starts a command that waits for the user, or that ends the extension host. */
  start(...call) {
    return this.run((vscode, call) => void setImmediate(() => vscode.commands.executeCommand(...call)), call);
  }

  /** The labels of the tabs in each group. */
  tabs() {
    return this.run((vscode) => vscode.window.tabGroups.all.map((group) => group.tabs.map((tab) => tab.label)));
  }

  get tree() {
    return this.page.locator('.pane', { has: this.page.locator('.pane-header[aria-label^="Chat Sessions"]') });
  }

  async showTree() {
    await eventually(() => this.command('chatRescue.sessions.focus'));
    // The list of files gives up its room, since only rows on screen exist in the page.
    const files = this.page.locator('.pane-header.expanded[aria-label^="Explorer Section"]');
    if (await files.isVisible()) await files.press('Enter');
  }

  /** What a screen reader says for each row that is on screen, from the top. */
  rows() {
    return this.tree
      .locator('.monaco-list-row')
      .evaluateAll((rows) =>
        rows.toSorted((a, b) => a.dataset.index - b.dataset.index).map((row) => row.getAttribute('aria-label')),
      );
  }

  row(title) {
    return this.tree.locator(`.monaco-list-row[aria-label^=${JSON.stringify(`${title},`)}]`).last();
  }

  async expectRow(title, state) {
    await eventually(async () => {
      const rows = await this.rows();
      assert.ok(
        rows.some((row) => row.startsWith(`${title}, ${state}`)),
        `no row "${title}, ${state}" in:\n${rows.join('\n')}`,
      );
    });
  }

  async rightClick(title, action) {
    const item = this.page.getByRole('menuitem', { name: action, exact: true });
    await eventually(async () => {
      await this.row(title).click({ button: 'right' });
      await item.hover({ timeout: 2000 });
    });
    // It ends with an error when the page closes.
    this.answering ??= this.answerWhenRowIsLost().catch(() => {});
    this.lastRightClicked = title;
    await this.page.keyboard.press('Enter');
  }

  /**
   * While it redraws a tree, the editor gives a menu's command no row, and the command then asks for the chat. That is
   * answered only twice in a window, so that a menu that never passes its row still fails a test.
   */
  async answerWhenRowIsLost() {
    const question = this.page.getByPlaceholder(/^Choose (?:a chat|chats)$/);
    for (let answers = 0; answers < 2; answers++) {
      await question.waitFor({ timeout: 0 });
      const takesMany = (await question.getAttribute('placeholder')) === 'Choose chats';
      await this.choose(this.lastRightClicked);
      if (takesMany) await this.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      await question.waitFor({ state: 'hidden' });
    }
  }

  /** Runs "Repair chat index", or answers the preview that is already showing. */
  async repair(how, command = 'chatRescue.repair') {
    if (command) await this.start(command);
    await this.choose(how);
  }

  notification(text) {
    return this.page.locator('.notification-toast', { hasText: text }).first();
  }

  async answer(text, button) {
    await this.notification(text).getByRole('button', { name: button, exact: true }).click();
  }

  async confirm(button) {
    await this.page.locator('.monaco-dialog-box').getByRole('button', { name: button, exact: true }).click();
  }

  get choices() {
    return this.page.locator('.quick-input-widget .monaco-list-row');
  }

  async choose(text) {
    await this.choices.filter({ hasText: text }).first().click();
  }

  /** Answers the editor's own file dialog. */
  async pickPath(target, button) {
    const dialog = this.page.locator('.quick-input-widget');
    const input = dialog.locator('.quick-input-box input');
    await dialog.getByRole('button', { name: button, exact: true }).waitFor();
    await eventually(async () => {
      if (!(await dialog.isVisible())) return;
      await input.fill(target, { timeout: 1000 });
      await dialog.getByRole('button', { name: button, exact: true }).click({ timeout: 1000 });
      await dialog.waitFor({ state: 'hidden', timeout: 1000 });
    });
  }

  /** The frame of the webview that shows this text. */
  expectInWebview(text) {
    return eventually(async () => {
      const frames = this.page.frames().slice(1);
      const counts = await Promise.all(frames.map((frame) => frame.getByText(text).count()));
      assert.ok(counts.some(Boolean), `no webview shows "${text}"`);
      return frames[counts.findIndex(Boolean)];
    }, 60_000);
  }

  /** The prompts that a chat on screen shows. */
  prompts(part = '.part.editor') {
    return this.page
      .locator(`${part} .monaco-list-row:has(.interactive-request)`)
      .evaluateAll((rows) =>
        rows
          .toSorted((a, b) => a.dataset.index - b.dataset.index)
          .map((row) => row.querySelector('.rendered-markdown')?.textContent.trim()),
      );
  }

  async expectPrompts(prompts, part = '.part.editor') {
    await eventually(async () => {
      // The list draws only what is on screen, and opens at its last turn.
      await this.page.locator(`${part} .interactive-list`).last().hover({ timeout: 2000 });
      await this.page.mouse.wheel(0, -3000);
      assert.deepEqual(await this.prompts(part), prompts);
    });
  }

  /** Sends a prompt in the chat tab on screen, and waits for the answer. */
  async send(prompt) {
    await this.page.locator('.part.editor .interactive-input-part .monaco-editor').click();
    await this.page.keyboard.insertText(prompt);
    await this.page.keyboard.press('Enter');
    await this.page.locator('.interactive-response', { hasText: `to ${prompt}` }).waitFor();
  }

  /** Opens one of VS Code's chats in a tab through our command. */
  reopen(title) {
    return this.rightClick(title, 'Reopen in pane');
  }

  async closeTabs() {
    await this.command('workbench.action.closeAllEditors');
  }

  openFile(file, viewColumn) {
    return this.run(
      (vscode, { file, viewColumn }) =>
        vscode.window.showTextDocument(vscode.Uri.file(file), { preview: false, viewColumn }).then(() => {}),
      { file, viewColumn },
    );
  }

  /** The titles in VS Code's own list of chats. */
  async history() {
    const hasCommand = await this.run(
      async (vscode, id) => (await vscode.commands.getCommands()).includes(id),
      HISTORY,
    );
    // Later editors have the list only in the side panel, and show few of its rows at a time.
    if (!hasCommand) await this.command('workbench.panel.chat.view.copilot.focus');
    await this.start(hasCommand ? HISTORY : 'workbench.action.chat.pickAgentSession');
    await this.page.locator('.quick-input-widget').waitFor({ timeout: 5000 });
    const onScreen = () =>
      this.choices.evaluateAll((rows) =>
        rows.map((row) => [row.dataset.index, row.querySelector('.label-name').textContent]),
      );
    const top = await onScreen();
    await this.page.keyboard.press('Control+End');
    const titles = new Map([...top, ...(await onScreen())]);
    await this.page.keyboard.press('Escape');
    await this.page.locator('.quick-input-widget').waitFor({ state: 'hidden' });
    if (!hasCommand) await this.command('workbench.action.closeAuxiliaryBar');
    return Array.from(titles.values(), (title) => title.trim()).sort();
  }

  async expectHistory(titles) {
    await eventually(async () => assert.deepEqual(await this.history(), titles.toSorted()));
  }
}
