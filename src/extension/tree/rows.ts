import * as vscode from 'vscode';
import { type Chat, type ChatState, explainState } from '../../model/chat';
import { SOURCE_NAMES } from '../../model/store';
import { age } from '../../model/time';
import { count, printable } from '../../model/wording';
import { describePlace } from '../panes/describe';
import type { ChatNode, GroupNode, TreeNode } from './nodes';

interface Look {
  readonly words: string;
  readonly icon: string;
  readonly colour?: string;
}

const LOOKS: Readonly<Record<ChatState | 'archived', Look>> = {
  listed: { words: 'listed', icon: 'comment-discussion' },
  archived: { words: 'archived', icon: 'archive' },
  unlisted: { words: 'not listed', icon: 'eye-closed', colour: 'list.warningForeground' },
  'over-cap': { words: 'over the cap', icon: 'history' },
  damaged: { words: 'damaged', icon: 'error', colour: 'list.errorForeground' },
  orphaned: { words: 'orphaned', icon: 'debug-disconnect', colour: 'list.warningForeground' },
  empty: { words: 'empty', icon: 'circle-outline' },
  deleted: { words: 'deleted', icon: 'trash' },
  unknown: { words: 'intact', icon: 'comment' },
};

export function lookOf({ state, archived }: Chat): Look {
  return LOOKS[state === 'listed' && archived ? 'archived' : state];
}

export function rowOf(node: TreeNode): vscode.TreeItem {
  return node.type === 'group' ? groupRow(node) : chatRow(node);
}

function groupRow({ id, label, children, collapsed }: GroupNode): vscode.TreeItem {
  return {
    id,
    label,
    description: String(children.length),
    contextValue: `group ${id}`,
    collapsibleState: collapsed ? vscode.TreeItemCollapsibleState.Collapsed : vscode.TreeItemCollapsibleState.Expanded,
    accessibilityInformation: { label: `${label}, ${count(children.length, 'chat')}` },
  };
}

function chatRow(node: ChatNode): vscode.TreeItem {
  const { chat, pane, children } = node;
  const { words, icon, colour } = lookOf(chat);
  const title = printable(chat.title);
  const when = age(chat.lastMessageDate, Date.now());
  const assistant = chat.source === 'vscode' ? [] : [SOURCE_NAMES[chat.source]];
  const details = pane ? [describePlace(pane)] : [words, ...assistant, when];
  return {
    id: node.id,
    label: title,
    description: details.filter((detail) => detail !== LOOKS.listed.words).join(' · '),
    iconPath: new vscode.ThemeIcon(
      pane ? 'window' : icon,
      colour === undefined ? undefined : new vscode.ThemeColor(colour),
    ),
    collapsibleState:
      children.length > 0 ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.None,
    contextValue: ['chat', chat.source, chat.state, chat.files.length > 0 && 'file'].filter(Boolean).join(' '),
    accessibilityInformation: { label: [title, ...details].join(', ') },
    command: { command: pane ? 'chatRescue.revealPane' : 'chatRescue.reopen', title: 'Open', arguments: [node] },
  };
}

/** Plain text, never Markdown: it holds the user's words. */
export function tooltipOf(chat: Chat): string {
  const when = new Date(chat.lastMessageDate).toLocaleString();
  return [
    printable(chat.title),
    chat.turns > 0 ? `${count(chat.turns, 'turn')} · ${when}` : when,
    '',
    explainState(chat),
  ].join('\n');
}
