import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import { age } from '../../model/time';
import { withoutIcons } from '../messages';
import type { Services } from '../services';
import { lookOf } from '../tree/rows';
import { registerCommand } from './register';

/** A row of the tree, or whatever else a caller names a chat with. */
type Row = { readonly chat?: Chat } | undefined;
type Fits = (chat: Chat) => boolean;

export function pickOf(chat: Chat): vscode.QuickPickItem & { readonly chat: Chat } {
  const { icon, words } = lookOf(chat);
  return {
    chat,
    label: withoutIcons(chat.title),
    iconPath: new vscode.ThemeIcon(icon),
    description: `${words} · ${age(chat.lastMessageDate, Date.now())}`,
  };
}

async function pickChats({ list }: Services, fits: Fits, canPickMany: boolean): Promise<Chat[]> {
  const { chats, deleted } = await list.current();
  const picks = [...chats, ...deleted].filter(fits).map(pickOf);
  const placeHolder = picks.length > 0 ? `Choose ${canPickMany ? 'chats' : 'a chat'}` : 'This window has no such chat';
  const chosen = await vscode.window.showQuickPick(picks, { placeHolder, canPickMany, matchOnDescription: true });
  if (!chosen) throw new vscode.CancellationError();
  return [chosen].flat().map(({ chat }) => chat);
}

/** A command on one chat: the row that it was run on or, from the palette, one that the user picks. */
export function registerChatCommand(
  services: Services,
  name: string,
  run: (chat: Chat) => unknown,
  fits: Fits = () => true,
): vscode.Disposable {
  return registerCommand(name, async (row: Row) => run(row?.chat ?? (await pickChats(services, fits, false))[0]!));
}

/** A command on all the rows that are selected. */
export function registerChatsCommand(
  services: Services,
  name: string,
  run: (chats: readonly Chat[]) => unknown,
  fits: Fits = () => true,
): vscode.Disposable {
  return registerCommand(name, async (row: Row, selection: readonly Row[] = [row]) => {
    return run(
      row?.chat ? [...new Set(selection.flatMap((one) => one?.chat ?? []))] : await pickChats(services, fits, true),
    );
  });
}
