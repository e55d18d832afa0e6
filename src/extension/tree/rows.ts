import * as vscode from 'vscode';
import { type Chat, type ChatState, explainState, isReadable } from '../../model/chat';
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

function groupRow({ id, label, size, collapsed, tooltip }: GroupNode): vscode.TreeItem {
  return {
    id,
    label: printable(label),
    tooltip,
    description: String(size),
    contextValue: `group ${id}`,
    collapsibleState: collapsed ? vscode.TreeItemCollapsibleState.Collapsed : vscode.TreeItemCollapsibleState.Expanded,
    accessibilityInformation: { label: `${label}, ${count(size, 'chat')}` },
  };
}

function chatRow(node: ChatNode): vscode.TreeItem {
  const { chat, pane, children } = node;
  const { words, icon, colour } = lookOf(chat);
  const title = printable(chat.title);
  const when = age(chat.lastMessageDate, Date.now());
  const assistant = chat.source === 'vscode' ? [] : [SOURCE_NAMES[chat.source]];
  const details = pane
    ? [describePlace(pane)]
    : [...(node.imports ? [] : [words]), ...extrasOf(node), ...assistant, when];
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
    contextValue: abilitiesOf(node).filter(Boolean).join(' '),
    accessibilityInformation: { label: [title, ...details].join(', ') },
    command: {
      command: `chatRescue.${pane ? 'revealPane' : isReadable(chat) ? 'read' : 'reopen'}`,
      title: 'Open',
      arguments: [{ chat, pane }],
    },
  };
}

function extrasOf({ chat, pane, hasTranscript }: ChatNode): string[] {
  const hasCopy = chat.copy !== undefined && chat.state !== 'deleted';
  return pane ? [] : [...(hasCopy ? ['has a safety copy'] : []), ...(hasTranscript ? ['its transcript has more'] : [])];
}

/** The words that the manifest's menus look for. */
function abilitiesOf({ chat, imports, isPinned, hasTranscript }: ChatNode): (string | false | undefined)[] {
  const readable = isReadable(chat) && 'readable';
  if (imports) return ['earlier', readable];
  return [
    'chat',
    chat.source,
    chat.state,
    readable,
    chat.files.length > 0 && 'file',
    chat.copy && 'copy',
    hasTranscript && 'transcript',
    isPinned ? 'pinned' : 'unpinned',
  ];
}

/** Plain text, never Markdown: it holds the user's words. */
export function tooltipOf(chat: Chat): string {
  const when = new Date(chat.lastMessageDate).toLocaleString();
  return [
    printable(chat.title),
    chat.turns > 0 ? `${count(chat.turns, 'turn')} · ${when}` : when,
    '',
    explainState(chat),
    ...(chat.copy
      ? [`A safety copy from ${new Date(chat.copy.takenAt).toLocaleString()} has ${count(chat.copy.turns, 'turn')}.`]
      : []),
  ].join('\n');
}
