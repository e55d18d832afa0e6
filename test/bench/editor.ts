import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chatUri } from '../../src/formats/vscode/chat-uri';
import { CodeServer } from '../editor/support/code-server';
import { isOffline, tasksFolder, whenRecorded, withRoo } from '../editor/support/roo';
import { idOf, numberedChats } from '../support/chats';
import { writeFiles } from '../support/files';
import { taskFiles, taskId } from '../support/roo-tasks';
import { eventually } from '../support/wait';
import { race, report, reportRatio, skipped } from './measure';
import { inventedAnswers, writeChats, writeGiantChat } from './stores';

const answers = inventedAnswers();
const QUIET = { 'chatRescue.offerRepair': false };

async function inEditor({ atStart, fill = () => {}, ...options }, work) {
  const editor = await CodeServer.create({ ...options, settings: { ...QUIET, ...options.settings } });
  try {
    editor.env.DRIVER_AT_START = atStart && String(atStart);
    fill(editor);
    return await work(await editor.open(), editor);
  } finally {
    await editor.crash();
    fs.rmSync(editor.root, { recursive: true, maxRetries: 5 });
  }
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Waits until our first scan and our first copies are done, so that neither is counted in what follows. */
async function whenSettled(window) {
  await window.notification('keeps private safety copies').waitFor({ timeout: 120_000 });
  await window.command('notifications.clearAll');
}

export async function activation() {
  await inEditor(
    { settings: { 'git.enabled': true }, fill: (editor) => writeFiles(editor.chatFolder(), numberedChats(13)) },
    async (window) => {
      await whenSettled(window);
      const timeOf = async (name) => {
        const row = window.page.locator('.runtime-extensions-editor .monaco-list-row', {
          has: window.page.getByText(name, { exact: true }),
        });
        return Number(/(\d+)ms/.exec(await row.locator('.activation-time').innerText())[1]);
      };
      const afterReload = async () => {
        await window.reload();
        await eventually(() => window.command('chatRescue.refresh'));
        await window.command('workbench.action.showRuntimeExtensions');
        return timeOf('Chat Rescue');
      };
      reportRatio('Activation, ours / Git’s', await race(5, afterReload, () => timeOf('Git')), '<= 1');
    },
  );
}

export async function firstRows() {
  const atStart = async (vscode) => {
    const start = performance.now();
    const { tree } = await vscode.extensions.getExtension('chat-rescue.chat-rescue').activate();
    await tree.getChildren((await tree.getChildren())[0]);
    return performance.now() - start;
  };
  const withChats = (chats) => () =>
    inEditor({ atStart, fill: (editor) => writeChats(editor.chatFolder(), { answers, chats }) }, (window) =>
      window.run(() => globalThis.atStart),
    );
  reportRatio(
    'The tree’s first rows, 1,000 chats / 10, with no cache',
    await race(3, withChats(1000), withChats(10)),
    '<= 2',
  );
}

export async function hostThread() {
  await inEditor(
    { fill: (editor) => writeChats(editor.chatFolder(), { answers, chats: 1000 }) },
    async (window, editor) => {
      await window.showTree();
      const longestBlock = async (work, run) => {
        await window.run(
          () => void (globalThis.delays = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 })).enable(),
        );
        await run();
        const ms = await window.run(() => globalThis.delays.disable() && globalThis.delays.max / 1e6);
        report(`Longest block of the extension host, 1,000 chats: ${work}`, `${ms.toFixed(0)} ms`, '< 50 ms', ms < 50);
      };
      await longestBlock('first copies', () => whenSettled(window));
      await longestBlock('a full scan', async () => {
        for (const name of fs.readdirSync(editor.chatFolder()))
          fs.utimesSync(path.join(editor.chatFolder(), name), 1e9, 1e9);
        await window.command('chatRescue.refresh');
      });
      await longestBlock('search and read', async () => {
        await window.start('chatRescue.search');
        await window.page.getByPlaceholder('Words from a title').fill('of chat 777');
        await window.choices.filter({ hasText: 'of chat 777' }).first().click({ timeout: 120_000 });
        await window.expectInWebview('Question 1 of chat 777');
      });
      await longestBlock('repair now', async () => {
        await window.repair('Repair now');
        await window.notification('Listed 50 chats').waitFor({ timeout: 240_000 });
      });
    },
  );
}

export async function idle() {
  await inEditor({ fill: (editor) => writeFiles(editor.chatFolder(), numberedChats(13)) }, async (window) => {
    await window.showTree();
    await whenSettled(window);
    await sleep(10_000);
    await window.run(() => {
      const { prototype } = require('node:worker_threads').Worker;
      globalThis.calls = 0;
      prototype.postMessage = new Proxy(prototype.postMessage, {
        apply(...call) {
          globalThis.calls++;
          return Reflect.apply(...call);
        },
      });
    });
    await sleep(20_000);
    const calls = await window.run(() => globalThis.calls);
    report('Calls to the engine in 20 idle seconds', String(calls), 'none', calls === 0);
  });
}

export async function reader() {
  const fill = (editor) =>
    [1, 2, 3].forEach((n) =>
      writeGiantChat(path.join(editor.chatFolder(), `${idOf(n)}.jsonl`), idOf(n), answers.slice(n), 20),
    );
  await inEditor({ fill }, async (window, editor) => {
    await whenSettled(window);
    const shown = async (open, appear) => {
      const ms = await timed(() => open().then(appear));
      await window.closeTabs();
      await window.command('chatRescue.refresh');
      return ms;
    };
    let [theirs, ours] = [0, 0];
    const inChatEditor = () =>
      shown(
        () =>
          window.run(
            (vscode, uri) => vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri)),
            chatUri(idOf(++theirs)),
          ),
        () => window.page.locator('.interactive-response').first().waitFor(),
      );
    const chat = () => ({ source: 'vscode', workspaceId: editor.storageId(), id: idOf(++ours), title: 'Large' });
    const inReader = () =>
      shown(
        () => window.command('chatRescue.read', { chat: chat() }),
        () => window.expectInWebview('Question 0'),
      );
    reportRatio(
      'First turns of a 20 MB chat, VS Code’s editor / our reader',
      await race(3, inChatEditor, inReader),
      '>= 2',
    );
  });
}

export async function repairNow() {
  const withLostChats = (work) => () =>
    inEditor({ fill: (editor) => writeFiles(editor.chatFolder(), numberedChats(50)) }, async (window, editor) => {
      await window.openFile(path.join(editor.project, 'notes.txt'));
      await whenSettled(window);
      return work(window);
    });
  const oneByOne = withLostChats((window) =>
    timed(() =>
      window.run(
        async (vscode, uris) => {
          for (const uri of uris) {
            await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri), {
              viewColumn: 2,
              preserveFocus: true,
              preview: false,
            });
            await vscode.window.tabGroups.close(vscode.window.tabGroups.all.at(-1).tabs, true);
          }
        },
        Array.from({ length: 50 }, (_, n) => chatUri(idOf(n + 1))),
      ),
    ),
  );
  const ours = withLostChats(async (window) => {
    await window.repair('Repair now');
    // A locator would search the whole page at each look, and so slow down what it is timing.
    const isDone = () => document.querySelector('.notifications-toasts')?.textContent.includes('Listed 50 chats');
    return timed(() => window.page.waitForFunction(isDone, undefined, { polling: 50 }));
  });
  reportRatio('50 chats, opened and closed one by one / “Repair now”', await race(3, oneByOne, ours), '>= 2');
}

export async function rooPanes() {
  const roo = process.env.ROO_EXTENSION_DIR;
  if (!roo || !isOffline())
    return skipped('Restoring Roo’s panes', 'it needs ROO_EXTENSION_DIR and a loopback-only network namespace');
  const ids = [1, 2, 3, 4].map(taskId);
  const fill = (editor) =>
    ids.forEach((id) => writeFiles(tasksFolder(editor), taskFiles(id, `Task ${id}`, editor.project)));
  await inEditor(
    { extensions: [roo], settings: { 'chatRescue.restorePanes': 'never' }, fill },
    async (window, editor) => {
      await window.openFile(path.join(editor.project, 'notes.txt'));
      await whenSettled(window);
      const afterReload = (work) => async () => {
        await window.reload();
        await withRoo(window, ({ vscode }) => vscode.commands.executeCommand('chatRescue.refresh'));
        await eventually(() =>
          window.run(
            (vscode) =>
              vscode.window.tabGroups.all.length === 1 || Promise.reject(new Error('Old tabs are still open.')),
          ),
        );
        const ms = await timed(work);
        await whenRecorded(editor, ids);
        return ms;
      };
      const byRooAlone = () =>
        withRoo(
          window,
          async ({ vscode, api }, ids) => {
            const until = async (isDone) => {
              while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 15));
            };
            const sidebar = api.sidebarProvider;
            const tabs = [];
            for (const [n, id] of ids.entries()) {
              const provider =
                n === 0
                  ? sidebar
                  : new sidebar.constructor(
                      sidebar.context,
                      sidebar.outputChannel,
                      'editor',
                      sidebar.contextProxy,
                      sidebar.mdmService,
                    );
              if (n > 0)
                await provider.resolveWebviewView(
                  vscode.window.createWebviewPanel('roo-cline.TabPanelProvider', 'Roo Code', n + 1, {
                    retainContextWhenHidden: true,
                  }),
                );
              if (n > 0) tabs.push(provider);
              await provider.taskHistoryStore.initialized;
              await provider.showTaskWithId(id);
              await until(() => provider.getCurrentTask().clineMessages.at(-1)?.ask?.startsWith('resume_'));
            }
            await until(() => tabs.every((provider) => provider.viewLaunched));
          },
          ids,
        );
      const [alone, ours] = await race(
        3,
        afterReload(byRooAlone),
        afterReload(() => window.command('chatRescue.restorePanes')),
      );
      reportRatio('Restoring 4 Roo panes / Roo by itself', [ours, alone], '<= 1.1');
    },
  );
}
