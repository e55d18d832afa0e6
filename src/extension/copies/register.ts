import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import { byteSize, count } from '../../model/wording';
import { bring } from '../bring/register';
import { registerChatsCommand } from '../commands/chat-command';
import { registerCommand, reportingErrors } from '../commands/register';
import { confirm, quoted, showInfo, withoutIcons } from '../messages';
import type { Services } from '../services';
import { Keeper } from './keeper';

export function registerCopies(services: Services): vscode.Disposable[] {
  const restore = (chats: readonly Chat[]) =>
    bring(
      services,
      'Restore from safety copy',
      chats.map(({ source, workspaceId, id }) => ({
        source,
        origin: { from: 'copy', storeId: workspaceId, chatId: id },
      })),
    );
  return [
    new Keeper(services),
    registerChatsCommand(services, 'restoreCopy', restore, ({ copy }) => copy !== undefined),
    registerChatsCommand(services, 'forget', (chats) =>
      forget(
        services,
        chats,
        chats.some(({ files }) => files.length > 0),
      ),
    ),
    registerCommand('showSpace', () => showSpace(services)),
  ];
}

async function forget(
  { engine, list, pins }: Services,
  chats: readonly Pick<Chat, 'id' | 'title'>[],
  someStillExist: boolean,
): Promise<void> {
  const [first] = chats;
  if (!first) return;
  const detail = 'This removes its copies, backups and search data for good, so its repairs can no longer be undone.';
  const rest = someStillExist ? ' A chat that still exists stays, and is copied again while safety copies are on.' : '';
  await confirm(
    `Forget ${chats.length === 1 ? quoted(first.title) : count(chats.length, 'chat')}?`,
    detail + rest,
    'Forget',
  );
  for (const { id, title } of chats) await engine.forget(id, title);
  await pins.set(chats, false);
  await list.rescan();
}

async function showSpace(services: Services): Promise<void> {
  const { used, budget, copies, searchBytes, lost } = await services.engine.space();
  const choose = async () => {
    const picks = lost.map((chat) => ({
      chat,
      label: withoutIcons(chat.title),
      description: chat.withFolder ? 'its whole storage folder is gone' : undefined,
    }));
    const chosen = await vscode.window.showQuickPick(picks, {
      canPickMany: true,
      title: 'Forget these lost chats, of which this is the only copy',
    });
    await forget(services, chosen?.map(({ chat }) => chat) ?? [], false);
  };
  const actions = {
    'Change the budget': () =>
      vscode.commands.executeCommand('workbench.action.openSettings', 'chatRescue.storageBudget'),
    ...(lost.length > 0 && { 'Forget lost chats…': () => reportingErrors('forget', choose) }),
  };
  const search = searchBytes > 0 ? ` Search data takes ${byteSize(searchBytes)} more.` : '';
  void showInfo(
    `Copies of ${count(copies, 'chat')}, ${lost.length} of them lost, and the repair backups use ${byteSize(used)} of ${byteSize(budget)}.${search}`,
    actions,
  );
}
