import * as vscode from 'vscode';
import { type Pane, withoutChatsOf } from '../../model/pane';
import { count } from '../../model/wording';
import type { WindowRecord } from '../../storage/pane-records';
import { canOpenByUri, chatTabs } from '../chat-editor/tabs';
import { registerCommand, reportingErrors } from '../commands/register';
import { inBackground } from '../log';
import { quoted, showInfo, showWarning, withoutIcons } from '../messages';
import { describePlace } from '../panes/describe';
import type { Services } from '../services';
import { changeSetting, setting } from '../settings';
import { Restorer } from './restorer';
import { RevivedTabs } from './revived-tabs';

/** No API tells a reload. A window whose extension host starts again this soon, in the same run of the app, had one. */
const RELOAD_MS = 8000;
const NAMED_PANES = 5;

export function registerRestore(services: Services): vscode.Disposable[] {
  const { tracker } = services;
  const revived = new RevivedTabs(tracker);
  const restorer = new Restorer(services, revived);
  inBackground(
    'restore',
    tracker.lastRun.then((record) => resume(services, restorer, record)),
  );
  return [
    revived,
    registerCommand('restorePanes', async () => {
      await tracker.lastRun;
      if (tracker.waiting.length > 0) await restorer.restore(tracker.waiting);
      else void showInfo('No chat session is waiting to be restored.');
    }),
  ];
}

async function resume(services: Services, restorer: Restorer, record: WindowRecord | undefined): Promise<void> {
  const { tracker } = services;
  if (!record) return restorer.tidy();
  await tracker.openChatIds();
  await tracker.giveUp(leftToTheEditor(services, record));

  const mode = setting('restorePanes');
  if (mode === 'never') {
    // Only the last session with any panes stays on offer, or the list would grow for ever.
    if (record.panes.length > 0) await tracker.giveUp(withoutChatsOf(record.waiting, record.panes));
    return restorer.tidy([]);
  }
  const suspect = tracker.waiting.find(({ chatId }) => !record.closed && chatId === record.restoring);
  if (suspect) await tracker.giveUp([suspect]);
  await tracker.noteRestoring(undefined);

  if (record.closed) await restorer.restore(record.panes);
  else if (mode === 'always' && !suspect) await restorer.restore(tracker.waiting);
  else void reportingErrors('restore', () => ask(services, restorer, suspect));
  await restorer.tidy();
}

/** The panes of VS Code's own chats that it brings back by itself, or was told not to. */
function leftToTheEditor({ place, tracker }: Services, record: WindowRecord): Pane[] {
  const own = record.panes.filter(({ source }) => source === 'vscode');
  const wasReloaded =
    record.appPid === place.window.appPid && record.closed && performance.timeOrigin - record.savedAt < RELOAD_MS;
  const keepsPanel = vscode.workspace.getConfiguration('chat').inspect<boolean>('restoreLastPanelSession')?.globalValue;
  const side = own.find(({ tab }) => !tab);
  const isSideBack = wasReloaded || keepsPanel === true;
  if (side && isSideBack) tracker.chatPanes.noteOpened(side.chatId, 'side');

  // A tab that has not been shown yet may not have its title, so the tabs are counted.
  const areTabsBack = chatTabs().length >= own.filter(({ tab }) => tab).length;
  return own.filter(
    ({ tab }) => !canOpenByUri() || (tab ? areTabsBack : isSideBack || (record.closed && keepsPanel === false)),
  );
}

async function ask(services: Services, restorer: Restorer, suspect: Pane | undefined): Promise<void> {
  const { tracker, list } = services;
  const titleOf = (pane: Pane) => list.find(pane)?.title ?? pane.tab?.label ?? pane.chatId;
  const panes = tracker.waiting;
  const blame = suspect
    ? ` ${quoted(titleOf(suspect))} was being restored when the window crashed, so it is left out.`
    : '';
  if (panes.length === 0) return blame ? showWarning(blame.trim()) : undefined;

  const names = panes.slice(0, NAMED_PANES).map((pane) => quoted(titleOf(pane)));
  const more = panes.length > NAMED_PANES ? ` and ${panes.length - NAMED_PANES} more` : '';
  const choose = async () => {
    const picks = panes.map((pane) => ({
      pane,
      picked: true,
      label: withoutIcons(titleOf(pane)),
      description: describePlace(pane),
    }));
    const chosen = await vscode.window.showQuickPick(picks, {
      canPickMany: true,
      title: 'Restore these chat sessions',
    });
    if (!chosen) return;
    const wanted = chosen.map(({ pane }) => pane);
    await tracker.giveUp(withoutChatsOf(panes, wanted));
    await restorer.restore(wanted);
    await restorer.tidy();
  };
  await showWarning(
    `The window closed unexpectedly with ${count(panes.length, 'chat session')} open: ${names.join(', ')}${more}.${blame}`,
    {
      Restore: () => restorer.restore(panes),
      'Choose…': choose,
      'Always restore': () => Promise.all([changeSetting('restorePanes', 'always'), restorer.restore(panes)]),
    },
  );
}
