import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import { allTabs, MAX_COLUMNS } from '../panes/layout';
import { canOpenByUri, isChatTab, isEditorAtLeast, openChatTab } from './tabs';

const { tabGroups } = vscode.window;

/**
 * VS Code 1.151 can write an empty chat over one whose tab is closing, if its periodic save falls in that moment.
 * 1.114 cannot, and the versions between them are taken to.
 */
export function mayEmptyClosedChats(): boolean {
  return isEditorAtLeast(115);
}

/** How many tabs can be opened before the editor starts closing the user's. */
function roomForTabs(): number {
  const limit = vscode.workspace.getConfiguration('workbench.editor.limit');
  if (!limit.get<boolean>('enabled')) return Infinity;
  return limit.get<number>('value', 0) - (limit.get<boolean>('perEditorGroup') ? 0 : allTabs().length);
}

/** Why the running editor cannot be made to index chats, if it cannot. */
export function whyNoRelisting(): string | undefined {
  if (!canOpenByUri()) return `VS Code ${vscode.version} cannot open a chat for an extension.`;
  if (roomForTabs() < 1) return 'The limit on open editors leaves no room for another tab.';
  return tabGroups.all.length > MAX_COLUMNS ? 'There is no room for another editor group.' : undefined;
}

/**
 * Has VS Code index chats by itself, which it does when a chat's tab closes. The tabs open in a group of their own,
 * because only there does the focus stay where it is. Returns the chats that it got to before being cancelled.
 */
export async function cycleThroughTabs(
  chats: readonly Chat[],
  token: vscode.CancellationToken,
  onEach: () => void,
): Promise<Chat[]> {
  if (chats.length === 0) return [];
  const layout = await vscode.commands.executeCommand<unknown>('vscode.getEditorLayout');
  const groupsBefore = tabGroups.all.length;
  const viewColumn = groupsBefore + 1;
  // The last tab stays until the next is open, which saves making the group again.
  const tabsKept = roomForTabs() > 1 ? 1 : 0;
  const ownGroup = () => tabGroups.all.find((group) => group.viewColumn === viewColumn);
  const closeOwnTabs = (kept = 0) =>
    tabGroups.close(ownGroup()?.tabs.filter((tab) => isChatTab(tab) && !(kept && tab.isActive)) ?? [], true);

  const cycled: Chat[] = [];
  try {
    for (const chat of chats) {
      if (token.isCancellationRequested) break;
      // One at a time: an open that another overtakes never loads its chat.
      await openChatTab(chat.id, { viewColumn, preserveFocus: true });
      cycled.push(chat);
      onEach();
      await closeOwnTabs(tabsKept);
    }
  } finally {
    await closeOwnTabs();
    const group = ownGroup();
    if (group?.tabs.length === 0) await tabGroups.close(group, true);
    if (groupsBefore > 1 && tabGroups.all.length === groupsBefore)
      await vscode.commands.executeCommand('vscode.setEditorLayout', layout);
  }
  return cycled;
}
