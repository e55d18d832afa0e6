import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readFiles } from '../../support/files';
import { eventually } from '../../support/wait';

export const STAND_IN = path.join(__dirname, '..', 'roo-stand-in');

export function isOffline() {
  return Object.values(os.networkInterfaces()).every((addresses) => addresses.every(({ internal }) => internal));
}

/** Defines a suite once for the stand-in and once for the real Roo, which is skipped unless it has been built. */
export function describeEachRoo(title, define) {
  describe(`${title}, with the stand-in for Roo`, () => define(STAND_IN));
  const real = process.env.ROO_EXTENSION_DIR;
  (real ? describe : describe.skip)(`${title}, with Roo Code from ROO_EXTENSION_DIR`, () => {
    before(() => {
      assert.ok(
        isOffline(),
        'Roo Code calls public services as it starts, so it runs only in a loopback-only network namespace.',
      );
    });
    define(real);
  });
}

export function tasksFolder(editor) {
  return path.join(editor.userData, 'User', 'globalStorage', 'rooveterinaryinc.roo-cline', 'tasks');
}

export function readTaskFile(editor, id, name) {
  return JSON.parse(fs.readFileSync(path.join(tasksFolder(editor), id, name), 'utf8'));
}

/** Runs a function in the extension host with Roo's API and the providers of its panes. */
export function withRoo(window, work, argument) {
  return window.run(
    `async (vscode, argument) => {
      const api = await vscode.extensions.getExtension('RooVeterinaryInc.roo-cline').activate();
      const providers = () => [...api.sidebarProvider.constructor.activeInstances];
      const holder = (id) => providers().find((provider) => provider.getCurrentTask()?.taskId === id);
      return (${String(work)})({ vscode, api, providers, holder }, argument);
    }`,
    argument,
  );
}

export function useModel(window, model) {
  const provider = { apiProvider: 'openai', openAiBaseUrl: model.url, openAiModelId: 'mock', openAiApiKey: 'none' };
  const quiet = {
    enableCheckpoints: false,
    telemetrySetting: 'disabled',
    autoApprovalEnabled: true,
    alwaysAllowSubtasks: true,
  };
  return withRoo(
    window,
    ({ api }, values) =>
      api.setConfiguration({ ...values, lastShownAnnouncementId: api.sidebarProvider.latestAnnouncementId }),
    { ...provider, ...quiet },
  );
}

/** Closing a page does not wait for its state to be stored, and Roo's own writes as it starts can undo ours. */
export function storeModel(editor, window, model) {
  const isStored = async () =>
    assert.ok(String(await editor.inStateStore('store.getAll()', 'global')).includes(model.url));
  return eventually(async () => {
    await useModel(window, model);
    await eventually(isStored, 5000);
  }, 60_000);
}

/** What each editor group holds, with a Roo tab given as its task's id, and the side bar's task. */
export function panesOf(window) {
  return withRoo(window, ({ vscode, api, providers }) => {
    const taskIn = ({ label }) =>
      providers().find((provider) => provider.renderContext === 'editor' && provider.view?.title === label);
    return {
      groups: vscode.window.tabGroups.all.map((group) =>
        group.tabs.map((tab) => taskIn(tab)?.getCurrentTask()?.taskId ?? tab.label),
      ),
      sidebar: api.getCurrentTaskStack().at(-1) ?? null,
    };
  });
}

export function expectPanes(window, groups, sidebar = null) {
  return eventually(async () => assert.deepEqual(await panesOf(window), { groups, sidebar }), 60_000);
}

export function whenWaiting(window, id) {
  return eventually(async () =>
    assert.ok(await withRoo(window, ({ holder }, id) => holder(id)?.getCurrentTask().clineMessages.at(-1)?.ask, id)),
  );
}

/** Opens a task in a new tab by Roo's own means, and moves the tab to a column. */
export async function openWithRoo(window, id, column) {
  const title = await withRoo(
    window,
    async ({ vscode }, { id, column }) => {
      const provider = await vscode.commands.executeCommand('roo-cline.openInNewTab');
      await provider.taskHistoryStore.initialized;
      await provider.showTaskWithId(id);
      provider.view.reveal(column);
      await vscode.commands.executeCommand('workbench.action.keepEditor');
      return provider.taskHistoryStore.get(id).task;
    },
    { id, column },
  );
  await whenWaiting(window, id);
  await window.expectInWebview(`Finished ${title}`);
}

export async function showInSidebar(window, id) {
  await withRoo(
    window,
    ({ api }, id) =>
      api.sidebarProvider.taskHistoryStore.initialized.then(() => api.sidebarProvider.showTaskWithId(id)),
    id,
  );
  await whenWaiting(window, id);
}

export function sendToTask(window, id, text) {
  return withRoo(
    window,
    ({ holder }, { id, text }) => holder(id).getCurrentTask().handleWebviewAskResponse('messageResponse', text),
    { id, text },
  );
}

export function recordedWindows(editor) {
  const files = Object.entries(readFiles(path.join(editor.userData, 'chat-rescue', 'panes')));
  return files.filter(([name]) => name.endsWith('.json')).map(([, text]) => JSON.parse(text));
}

export function recordedPanes(editor, field = 'panes') {
  return recordedWindows(editor).flatMap((record) => record[field]);
}

/** Waits until the pane records on disk hold these chats and no others, as a crash test must before it kills. */
export function whenRecorded(editor, ids, field) {
  return eventually(() =>
    assert.deepEqual(
      recordedPanes(editor, field)
        .map(({ chatId }) => chatId)
        .sort(),
      ids.toSorted(),
    ),
  );
}

/** Gives a task's tab the focus, and waits until that is on record. */
export function workIn(editor, window, id) {
  return eventually(async () => {
    await withRoo(window, ({ holder }, id) => holder(id).view.reveal(), id);
    const [latest] = recordedPanes(editor).sort((a, b) => b.recency - a.recency);
    assert.deepEqual([latest.chatId, latest.tab?.active], [id, true]);
  });
}
