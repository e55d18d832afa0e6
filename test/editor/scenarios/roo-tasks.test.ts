import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { readFiles, writeFiles } from '../../support/files';
import { historyItem, taskFiles, taskId, taskMessages } from '../../support/roo-tasks';
import { eventually } from '../../support/wait';
import { MockModel } from '../support/mock-model';
import {
  describeEachRoo,
  expectPanes,
  panesOf,
  readTaskFile,
  sendToTask,
  STAND_IN,
  tasksFolder,
  useModel,
  whenRecorded,
  whenWaiting,
  withRoo,
} from '../support/roo';
import { useEditors } from '../support/suite';

const [A, B, C, D] = [1, 2, 3, 4].map(taskId);
const QUIET = { 'chatRescue.offerRepair': false };
const chatOf = (id) => ({ chat: { source: 'roo', workspaceId: 'roo', id, title: id } });

describeEachRoo('Roo’s tasks', (roo) => {
  const newEditor = useEditors({ since: 109 });
  let model;
  beforeEach(async () => void (model = await MockModel.start()));
  afterEach(() => model.stop());

  async function openProject(more = () => {}) {
    const editor = await newEditor({ extensions: [roo], settings: QUIET });
    for (const [n, id] of [A, B, C].entries())
      writeFiles(tasksFolder(editor), taskFiles(id, `Task ${n + 1}`, editor.project));
    more(editor);
    const window = await editor.open();
    await useModel(window, model);
    await window.showTree();
    return { editor, window };
  }

  it('keeps to the contract that the adapter assumes', async () => {
    const { editor, window } = await openProject();
    const seen = await withRoo(
      window,
      async ({ vscode, api, providers }, id) => {
        const sidebar = api.sidebarProvider;
        const tab = await vscode.commands.executeCommand('roo-cline.openInNewTab');
        const built = new sidebar.constructor(
          sidebar.context,
          sidebar.outputChannel,
          'editor',
          sidebar.contextProxy,
          sidebar.mdmService,
        );
        await built.resolveWebviewView(vscode.window.createWebviewPanel('roo-cline.TabPanelProvider', 'Built', 1, {}));
        let announced = false;
        built.on('taskFocused', () => (announced = true));
        await built.taskHistoryStore.initialized;
        await built.taskHistoryStore.invalidate(id);
        await built.showTaskWithId(id);
        const missing = (owner, names) => names.filter((name) => typeof owner[name] !== 'function');
        return {
          missing: [
            ...missing(api, ['getCurrentTaskStack', 'getConfiguration', 'resumeTask', 'on']),
            ...missing(tab, [
              'getCurrentTask',
              'showTaskWithId',
              'resolveWebviewView',
              'activateProviderProfile',
              'on',
            ]),
            ...missing(sidebar.contextProxy, ['setValue']),
          ],
          areAllKnown: [sidebar, tab, built].every((provider) => providers().includes(provider)),
          viewIsPanel: 'reveal' in tab.view,
          announced,
          task: [built.getCurrentTask().taskId, typeof built.getCurrentTask().isInitialized],
          sidebarStack: api.getCurrentTaskStack(),
        };
      },
      A,
    );
    assert.deepEqual(seen, {
      missing: [],
      areAllKnown: true,
      viewIsPanel: true,
      announced: true,
      task: [A, 'boolean'],
      sidebarStack: [],
    });
    await whenWaiting(window, A);
    await eventually(() => assert.match(readTaskFile(editor, A, 'ui_messages.json').at(-1).ask, /^resume_/));

    // What the adapter guards against: opening a task saves over a message list that could not be read.
    writeFiles(tasksFolder(editor), { [`${B}/ui_messages.json`]: '[{"ts":1,"ty' });
    await withRoo(window, ({ api }, id) => api.sidebarProvider.showTaskWithId(id), B);
    await eventually(() => assert.equal(readTaskFile(editor, B, 'history_item.json').task, 'Task #1 (Incomplete)'));
    assert.equal(model.requests, 0);
  });

  it('are opened without any of the four ways of destroying data', async () => {
    const { editor, window } = await openProject((editor) => {
      writeFiles(tasksFolder(editor), taskFiles(D, 'A subtask', editor.project, { parentTaskId: A }));
      writeFiles(tasksFolder(editor), {
        [`${B}/ui_messages.json`]: JSON.stringify(taskMessages('Task 2')).slice(0, -100),
        '_index.json': JSON.stringify({ version: 1, entries: [historyItem(A, 'Task 1', editor.project)] }),
        [`${A}/history_item.json`]: JSON.stringify(historyItem(A, 'Task 1', editor.project, { childIds: [D] })),
      });
    });
    await window.expectRow('A subtask', 'listed, Roo Code');
    assert.equal(await window.row('A subtask').getAttribute('aria-level'), '3');

    // Overlapping opens, and one task asked for twice.
    await window.run(
      (vscode, rows) => Promise.all(rows.map((row) => vscode.commands.executeCommand('chatRescue.reopen', row))),
      [A, C, A].map(chatOf),
    );
    await expectPanes(window, [[A, C]]);
    await window.command('chatRescue.reopenInSideBar', chatOf(C));
    await expectPanes(window, [[A, C]]);
    await window.expectRow('Task 3', 'Roo Code tab, column 1');
    // A stale cache.
    await eventually(() => assert.match(readTaskFile(editor, A, 'ui_messages.json').at(-1).ask, /^resume_/));
    assert.deepEqual(readTaskFile(editor, A, 'history_item.json').childIds, [D]);
    // A torn message list.
    await window.start('chatRescue.reopenInSideBar', chatOf(B));
    await window.confirm('Heal and open');
    await expectPanes(window, [[A, C]], B);
    await whenWaiting(window, B);
    const texts = readTaskFile(editor, B, 'ui_messages.json').map(({ text }) => text);
    assert.deepEqual(
      texts.filter((text) => text?.includes('Task 2')),
      ['Task 2', 'Working on Task 2', 'Finished Task 2'],
    );
    assert.deepEqual(
      [A, B, C].map((id) => readTaskFile(editor, id, 'history_item.json').task),
      ['Task 1', 'Task 2', 'Task 3'],
    );

    await whenRecorded(editor, [A, B, C]);
    const second = await editor.open();
    await second.command('chatRescue.reopenInSideBar', chatOf(B));
    await second.notification('It is open in another window').waitFor();
    assert.equal((await panesOf(second)).sidebar, null);
    assert.equal(model.requests, 0);
  });

  it('come back from their copy after their messages were wiped', async () => {
    const { editor, window } = await openProject();
    await eventually(() =>
      assert.equal(Object.keys(readFiles(path.join(editor.userData, 'chat-rescue', 'store', 'copies'))).length, 3),
    );
    fs.rmSync(path.join(tasksFolder(editor), A, 'api_conversation_history.json'));
    writeFiles(tasksFolder(editor), { [`${A}/ui_messages.json`]: '[]' });
    await window.expectRow('Task 1', 'damaged, has a safety copy');
    await window.rightClick('Task 1', 'Restore from safety copy');
    await window.repair('Repair now', null);
    await window.notification('Brought 1 chat.').waitFor();
    assert.deepEqual(readTaskFile(editor, A, 'ui_messages.json'), taskMessages('Task 1'));
    await window.command('chatRescue.reopen', chatOf(A));
    await window.expectInWebview('Finished Task 1');
    await sendToTask(window, A, 'Go on');
    await window.expectInWebview('Model answer 1');
  });

  if (roo === STAND_IN) return;

  it('have Roo’s own features in a tab that we made: sending, delegating, its toolbar and closing', async () => {
    const { editor, window } = await openProject();
    await window.reopen('Task 1');
    const frame = await window.expectInWebview('Finished Task 1');
    await frame.locator('textarea').first().fill('Please delegate');
    await frame.locator('textarea').first().press('Enter');
    await eventually(() => assert.equal(readTaskFile(editor, A, 'history_item.json').childIds?.length, 1), 60_000);
    await window.expectInWebview('Model answer 3');
    await window.expectRow('A subtask', 'listed, Roo Code');
    await whenRecorded(editor, [A]);

    await window.page.locator('.part.editor .editor-actions').getByRole('button', { name: 'New Task' }).click();
    await expectPanes(window, [['Roo Code']]);
    await whenRecorded(editor, []);
    await window.closeTabs();
    await eventually(async () => assert.equal(await withRoo(window, ({ providers }) => providers().length), 1));
  });
});

describe('A Roo that shows less of itself', () => {
  const newEditor = useEditors({ since: 109 });

  async function reopenWith(mode, extensions = [STAND_IN]) {
    const editor = await newEditor({ extensions, settings: QUIET });
    editor.env.ROO_STAND_IN = mode;
    const custom = path.join(editor.root, 'custom');
    writeFiles(editor.userData, { 'Machine/settings.json': JSON.stringify({ 'roo-cline.customStoragePath': custom }) });
    writeFiles(path.join(custom, 'tasks'), taskFiles(A, 'Task 1', editor.project));
    const window = await editor.open();
    await window.showTree();
    await window.reopen('Task 1');
    return { editor, window };
  }

  it('is asked for a tab through its command, also when restoring', async () => {
    const { editor, window } = await reopenWith('no-internals');
    await window.expectInWebview('Finished Task 1');
    await whenRecorded(editor, [A]);
    await window.reload();
    await window.page.locator('.statusbar', { hasText: 'Previous chat sessions restored' }).waitFor();
    await eventually(async () => assert.deepEqual(await window.tabs(), [['Roo: Task 1']]));
    await window.expectInWebview('Finished Task 1');
  });

  it('gets the task in its side bar through its public API', async () => {
    const { window } = await reopenWith('public-only');
    await window.expectInWebview('Finished Task 1');
    assert.deepEqual(await withRoo(window, ({ api }) => api.getCurrentTaskStack()), [A]);
  });

  it('still has its tasks listed and readable when it is not installed', async () => {
    const { window } = await reopenWith('', []);
    await window.notification('Roo Code is not installed or is disabled').waitFor();
    await window.row('Task 1').click();
    await window.expectInWebview('Finished Task 1');
  });
});
