import { type Chat, isLost } from '../../model/chat';
import { groupBy } from '../../model/group-by';
import type { Pane } from '../../model/pane';
import { nameOfDay, startOfDay } from '../../model/time';

export interface ChatNode {
  readonly type: 'chat';
  readonly id: string;
  readonly chat: Chat;
  /** Set on a row of "Open panes". */
  readonly pane?: Pane;
  readonly children: readonly TreeNode[];
}

export interface GroupNode {
  readonly type: 'group';
  readonly id: string;
  readonly label: string;
  readonly children: readonly TreeNode[];
  readonly collapsed?: boolean;
}

export type TreeNode = ChatNode | GroupNode;

/** Rows beyond about this many start folded, so that the editor draws only what can be seen. */
const UNFOLDED_ROWS = 100;

export interface TreeContents {
  /** Newest first. */
  readonly chats: readonly Chat[];
  readonly panes: readonly Pane[];
}

function keyOf({ source, workspaceId, id }: Chat): string {
  return `${source}/${workspaceId}/${id}`;
}

function needsAttention(chat: Chat): boolean {
  return isLost(chat) || chat.state === 'orphaned';
}

function group(id: string, label: string, children: readonly TreeNode[], collapsed = false): GroupNode {
  return { type: 'group', id, label, children, collapsed };
}

function leaf(chat: Chat): ChatNode {
  return { type: 'chat', id: keyOf(chat), chat, children: [] };
}

/** Chats that need attention first, then what is open, then the rest by day. */
export function buildTree({ chats, panes }: TreeContents, now: number): GroupNode[] {
  const open = panes.flatMap((pane): ChatNode[] => {
    const chat = chats.find(({ id, source }) => id === pane.chatId && source === pane.source);
    return chat ? [{ ...leaf(chat), id: `pane/${pane.tab?.column}/${pane.tab?.index}/${keyOf(chat)}`, pane }] : [];
  });
  let rows = 0;
  const roots = withSubtasks(chats.filter((chat) => !needsAttention(chat)));
  const days = Array.from(
    groupBy(roots, ({ chat }) => startOfDay(chat.lastMessageDate)),
    ([day, children]) => {
      const collapsed = rows >= UNFOLDED_ROWS;
      rows += children.length;
      return group(`day/${day}`, nameOfDay(day, now), children, collapsed);
    },
  );
  return [
    group('attention', 'Needs attention', chats.filter(needsAttention).map(leaf)),
    group('panes', 'Open panes', open),
    ...days,
  ].filter(({ children }) => children.length > 0);
}

/** Puts each subtask under its parent. One whose parent is missing, or is its own descendant, stands by itself. */
function withSubtasks(chats: readonly Chat[]): ChatNode[] {
  const keys = new Set(chats.map(keyOf));
  const parentKey = (chat: Chat) => keyOf({ ...chat, id: chat.parentId ?? '' });
  const subtasks = groupBy(chats, parentKey);
  const placed = new Set<Chat>();
  const place = (chat: Chat): ChatNode[] => {
    if (placed.has(chat)) return [];
    placed.add(chat);
    return [{ ...leaf(chat), children: (subtasks.get(keyOf(chat)) ?? []).toReversed().flatMap(place) }];
  };
  return [...chats.filter((chat) => !keys.has(parentKey(chat))).flatMap(place), ...chats.flatMap(place)];
}
