import * as vscode from 'vscode';
import { type Chat, isLost } from '../../model/chat';
import { groupBy } from '../../model/group-by';
import { tally } from '../../model/plan-words';
import { count } from '../../model/wording';
import type { FixResult } from '../../repair/pending/records';
import { registerCommand, runCommand } from '../commands/register';
import type { PendingStatus } from '../engine/listing';
import { showInfo, showWarning } from '../messages';
import type { Services } from '../services';
import { quitHint } from './offer-repair';

function describe({ type, failure, elsewhere }: PendingStatus): string {
  const what =
    (type === 'repair' ? 'A repair of the chat index' : 'The undoing of a repair') +
    (elsewhere ? ' in other workspaces' : '');
  return failure
    ? `${what} is still pending. ${failure} It is tried again ${quitHint()}.`
    : `${what} is pending, and is applied ${quitHint()}.`;
}

/** The status bar item that shows a pending fix and can cancel it. */
export function registerPendingFix({ engine, list }: Services): vscode.Disposable[] {
  let item: vscode.StatusBarItem | undefined;
  const show = (pending: PendingStatus | undefined) => {
    if (!pending) return item?.hide();
    item ??= vscode.window.createStatusBarItem('pendingFix', vscode.StatusBarAlignment.Left);
    item.name = 'Pending chat repair';
    item.text = `$(${pending.failure ? 'warning' : 'clock'}) Chat ${pending.type} pending`;
    item.tooltip = describe(pending);
    item.command = 'chatRescue.showPendingFix';
    item.show();
  };
  const cancel = async () => {
    await engine.cancelPendingFix();
    await list.refresh();
  };
  return [
    list.onDidChange(({ pending }) => show(pending)),
    registerCommand('cancelPendingFix', cancel),
    registerCommand('showPendingFix', async () => {
      const { pending } = await list.refresh();
      void (pending
        ? showInfo(describe(pending), { 'Cancel it': () => runCommand('cancelPendingFix') })
        : showInfo('No fix is pending.'));
    }),
    { dispose: () => item?.dispose() },
  ];
}

/** Says what the helper did while the editor was closed, checked against what the editor lists now. */
export async function reportPendingFix({ engine, list }: Services): Promise<void> {
  await engine.resumeHelper();
  const results = await engine.takeResults();
  const { chats, pending } = await list.current();
  if (pending?.failure && !pending.elsewhere)
    void showWarning(describe(pending), { 'Cancel it': () => runCommand('cancelPendingFix') });
  for (const group of groupBy(results, ({ type, run }) => type + run).values()) {
    reportResult(
      { ...group[0]!, done: group.flatMap(({ done }) => done), skipped: group.flatMap(({ skipped }) => skipped) },
      chats,
    );
  }
}

function reportResult(result: FixResult, chats: readonly Chat[]): void {
  const ids = new Set(result.done.map(({ id }) => id));
  if (result.type === 'undo') {
    const skipped =
      result.skipped.length > 0
        ? ` ${count(result.skipped.length, 'chat')} had changed since, and stayed as they were.`
        : '';
    return void showInfo(`The repair was undone for ${count(ids.size, 'chat')}.${skipped}`);
  }
  if (ids.size === 0) return void showInfo('The pending repair found nothing left to do.');
  const lostAgain = chats.filter((chat) => ids.has(chat.id) && isLost(chat)).length;
  const undo = { Undo: () => runCommand('undo', result.run) };
  const summary = `While the editor was closed, Chat Rescue ${tally(result.done, 'done')}.`;
  if (lostAgain === 0) void showInfo(`${summary} The result was checked just now.`, undo);
  else
    void showWarning(`${summary} But ${count(lostAgain, 'chat is', 'chats are')} lost again.`, {
      Repair: () => runCommand('repair'),
      ...undo,
    });
}
