import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../../support/files';
import { taskFiles, taskId } from '../../support/roo-tasks';
import { eventually } from '../../support/wait';
import { MockModel } from '../support/mock-model';
import {
  describeEachRoo,
  expectPanes,
  openWithRoo,
  readTaskFile,
  recordedPanes,
  sendToTask,
  showInSidebar,
  storeModel,
  tasksFolder,
  useModel,
  whenRecorded,
  withRoo,
  workIn,
} from '../support/roo';
import { useEditors } from '../support/suite';

const [A, B, C, SIDE] = [1, 2, 3, 4].map(taskId);
const CRASH_PROMPT = 'closed unexpectedly';

describeEachRoo('Restoring Roo’s panes', (roo) => {
  const newEditor = useEditors({ since: 109 });
  let model;
  beforeEach(async () => void (model = await MockModel.start()));
  afterEach(() => model.stop());

  async function openProject(settings) {
    const editor = await newEditor({ extensions: [roo], settings });
    const modes = { [A]: 'ask', [B]: 'architect', [C]: 'debug', [SIDE]: 'code' };
    for (const [n, id] of [A, B, C, SIDE].entries())
      writeFiles(tasksFolder(editor), taskFiles(id, `Task ${n + 1}`, editor.project, { mode: modes[id] }));
    const window = await editor.open();
    await useModel(window, model);
    await window.openFile(path.join(editor.project, 'notes.txt'));
    return { editor, window };
  }

  const restored = (window) =>
    window.page.locator('.statusbar', { hasText: 'Previous chat sessions restored' }).waitFor({ timeout: 90_000 });

  it('brings three tabs and the side bar back over five kills, with no model request, and a task then continues', async function () {
    this.timeout(400_000);
    let { editor, window } = await openProject();
    await storeModel(editor, window, model);
    // The browser holds Roo's API key, and is sure to have written it to disk only after a clean quit.
    await editor.quit();
    window = await editor.open();
    await window.openFile(path.join(editor.project, 'notes.txt'));
    await showInSidebar(window, SIDE);
    await openWithRoo(window, C, 2);
    await openWithRoo(window, A, 2);
    await openWithRoo(window, B, 3);
    const layout = [['notes.txt'], [C, A], [B]];
    await expectPanes(window, layout, SIDE);
    await editor.whenLayoutIsSaved('Roo: Task 2');

    for (let kill = 1; kill <= 5; kill++) {
      await window.expectInWebview('Finished Task 1');
      await window.expectInWebview('Finished Task 2');
      await workIn(editor, window, B);
      await whenRecorded(editor, [A, B, C, SIDE]);
      await editor.crash();
      window = await editor.open();
      if (kill <= 2) {
        await window.notification(CRASH_PROMPT).waitFor();
        assert.match(
          await window.notification(CRASH_PROMPT).innerText(),
          /4 chat sessions open: “Task 3”, “Task 1”, “Task 2”, “Task 4”/,
        );
        assert.equal(
          await withRoo(window, ({ providers }) => providers().filter((one) => one.getCurrentTask()).length),
          0,
        );
        await window.answer(CRASH_PROMPT, kill === 1 ? 'Restore' : 'Always restore');
      }
      await restored(window);
      await expectPanes(window, layout, SIDE);
      assert.equal(await withRoo(window, ({ api }) => api.getConfiguration().mode), 'architect');
      const inFront = await window.run((vscode) => vscode.window.tabGroups.all.map((group) => group.activeTab.label));
      assert.deepEqual(inFront, ['notes.txt', 'Roo: Task 1', 'Roo: Task 2']);
    }
    assert.equal(model.requests, 0);
    await window.expectInWebview('Finished Task 2');

    await sendToTask(window, B, 'Go on');
    await window.expectInWebview('Model answer 1');
    await eventually(() =>
      assert.deepEqual(
        readTaskFile(editor, B, 'ui_messages.json')
          .map(({ text }) => text)
          .filter((text) => /^[A-Z]/.test(text ?? '')),
        ['Task 2', 'Working on Task 2', 'Finished Task 2', 'Go on', 'Model answer 1'],
      ),
    );
  });

  it('restores after a reload, the death of the extension host and a clean quit, but not a tab that was closed', async () => {
    let { editor, window } = await openProject();
    await showInSidebar(window, SIDE);
    await openWithRoo(window, A, 2);
    await openWithRoo(window, B, 2);
    await eventually(() =>
      assert.deepEqual(
        recordedPanes(editor).map(({ chatId, tab }) => [chatId, tab?.column]),
        [
          [A, 2],
          [B, 2],
          [SIDE, undefined],
        ],
      ),
    );
    await window.reload();
    await restored(window);
    await expectPanes(window, [['notes.txt'], [A, B]], SIDE);

    await whenRecorded(editor, [A, B, SIDE]);
    await window.killExtensionHost();
    await window.answer(CRASH_PROMPT, 'Restore');
    await restored(window);
    await expectPanes(window, [['notes.txt'], [A, B]], SIDE);

    await withRoo(window, ({ holder }, id) => holder(id).view.dispose(), A);
    await whenRecorded(editor, [B, SIDE]);
    await editor.quit();
    window = await editor.open();
    await restored(window);
    await expectPanes(window, [['notes.txt'], [B]], SIDE);
    assert.equal(await window.notification(CRASH_PROMPT).count(), 0);
  });

  it('loses nothing to a dismissed prompt and a second crash, and explains a task that is gone', async () => {
    let { editor, window } = await openProject();
    await openWithRoo(window, A, 2);
    await openWithRoo(window, B, 3);
    await editor.whenLayoutIsSaved('Roo: Task 2');
    await editor.crash();
    window = await editor.open();
    await window.notification(CRASH_PROMPT).waitFor();
    await window.expectInWebview('has not been loaded yet');
    await whenRecorded(editor, [A, B], 'waiting');
    await editor.crash();

    fs.rmSync(path.join(tasksFolder(editor), A), { recursive: true });
    window = await editor.open();
    await window.notification(CRASH_PROMPT).waitFor();
    await window.command('notifications.clearAll');
    await window.command('chatRescue.restorePanes');
    assert.match(
      await window.notification('Restored 1 of 2').innerText(),
      /“Roo: Task 1” did not come back. Its files are gone/,
    );
    await expectPanes(window, [['notes.txt'], [B]]);
  });

  it('asks first, and leaves a task out, when restoring it crashed the window', async () => {
    let { editor, window } = await openProject({ 'chatRescue.restorePanes': 'always' });
    await openWithRoo(window, A, 2);
    await openWithRoo(window, B, 2);
    await whenRecorded(editor, [A, B]);
    await editor.crash();
    const folder = path.join(editor.userData, 'chat-rescue', 'panes');
    const record = path.join(
      folder,
      fs.readdirSync(folder).find((name) => name.endsWith('.json')),
    );
    fs.writeFileSync(record, JSON.stringify({ ...JSON.parse(fs.readFileSync(record, 'utf8')), restoring: A }));

    window = await editor.open();
    assert.match(
      await window.notification(CRASH_PROMPT).innerText(),
      /“Task 1” was being restored when the window crashed/,
    );
    await window.answer(CRASH_PROMPT, 'Choose…');
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await restored(window);
    await eventually(async () =>
      assert.deepEqual(
        (await window.tabs()).flat().filter((label) => label.startsWith('Roo')),
        ['Roo: Task 2'],
      ),
    );
  });
});
