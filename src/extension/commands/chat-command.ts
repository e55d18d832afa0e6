import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import { age } from '../../model/time';
import { withoutIcons } from '../messages';
import type { Services } from '../services';
import type { TreeNode } from '../tree/nodes';
import { lookOf } from '../tree/rows';
import { registerCommand } from './register';

export interface ChatPick extends vscode.QuickPickItem {
  readonly chat: Chat;
}

export function pickOf(chat: Chat): ChatPick {
  const { icon, words } = lookOf(chat);
  return {
    chat,
    label: withoutIcons(chat.title),
    iconPath: new vscode.ThemeIcon(icon),
    description: `${words} · ${age(chat.lastMessageDate, Date.now())}`,
  };
}

/** A command on one chat: the row that it was run on or, from the palette, one that the user picks. */
export function registerChatCommand(
  { list }: Services,
  name: string,
  run: (chat: Chat) => unknown,
  fits: (chat: Chat) => boolean = () => true,
): vscode.Disposable {
  return registerCommand(name, async (node?: Pick<TreeNode, 'type'> & { chat?: Chat }) => {
    if (node?.chat) return run(node.chat);
    const picks = (await list.current()).chats.filter(fits).map(pickOf);
    const pick = await vscode.window.showQuickPick(picks, {
      placeHolder: picks.length > 0 ? 'Choose a chat' : 'This window has no such chat',
      matchOnDescription: true,
    });
    return pick && run(pick.chat);
  });
}
