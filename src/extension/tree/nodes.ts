import { type Chat, isLost, keyOf } from '../../model/chat';
import { groupBy } from '../../model/group-by';
import type { Pane } from '../../model/pane';
import { nameOfDay, startOfDay } from '../../model/time';
import type { Listing } from '../engine/listing';
import type { Import } from '../engine/repairs';

interface Node {
  readonly id: string;
  readonly children: readonly TreeNode[];
  /** Set on what is filed under an earlier identity of the project: the way to bring it over. */
  readonly imports?: readonly Import[];
}

export interface ChatNode extends Node {
  readonly type: 'chat';
  readonly chat: Chat;
  /** Set on a row of "Open panes". */
  readonly pane?: Pane;
  readonly isPinned: boolean;
  /** Copilot's transcript has turns that the chat does not. */
  readonly hasTranscript: boolean;
}

export interface GroupNode extends Node {
  readonly type: 'group';
  readonly label: string;
  /** How many rows it has, counting those folded into "Older". */
  readonly size: number;
  readonly collapsed: boolean;
  readonly tooltip?: string;
}

export type TreeNode = ChatNode | GroupNode;

/** Rows beyond about this many start folded, so that the editor draws only what can be seen. */
const UNFOLDED_ROWS = 100;
const GROUP_ROWS = 200;

export interface TreeContents extends Pick<Listing, 'chats' | 'deleted' | 'earlier' | 'transcripts'> {
  readonly panes: readonly Pane[];
  readonly pinnedIds: ReadonlySet<string>;
}

function needsAttention(chat: Chat): boolean {
  return isLost(chat) || chat.state === 'orphaned';
}

function group(id: string, label: string, children: readonly TreeNode[], collapsed = false): GroupNode {
  const older = children.length > GROUP_ROWS ? [group(`${id}/older`, 'Older', children.slice(GROUP_ROWS), true)] : [];
  return {
    type: 'group',
    id,
    label,
    children: [...children.slice(0, GROUP_ROWS), ...older],
    size: children.length,
    collapsed,
  };
}

/** Pinned chats and those that need attention first, then what is open, then the rest by day. */
export function buildTree(
  { chats, deleted, earlier, transcripts, panes, pinnedIds }: TreeContents,
  now: number,
): GroupNode[] {
  const leaf = (chat: Chat): ChatNode => {
    const hasTranscript = transcripts.some(({ id }) => id === chat.id);
    return { type: 'chat', id: keyOf(chat), chat, children: [], isPinned: pinnedIds.has(chat.id), hasTranscript };
  };
  const open = panes.flatMap((pane): ChatNode[] => {
    const chat = chats.find(({ id, source }) => id === pane.chatId && source === pane.source);
    return chat ? [{ ...leaf(chat), id: `pane/${pane.tab?.column}/${pane.tab?.index}/${keyOf(chat)}`, pane }] : [];
  });
  const earlierGroups = earlier.map(({ storeId, name, why, chats: found, imports }): GroupNode => {
    const rows = found.map((chat, n) => ({
      ...leaf(chat),
      id: `earlier/${storeId}/${keyOf(chat)}`,
      imports: imports.slice(n, n + 1),
    }));
    return {
      ...group(`earlier/${storeId}`, `From “${name}”`, rows),
      imports,
      tooltip: `These chats belong to this project: ${why}.`,
    };
  });

  const unpinned = chats.filter(({ id }) => !pinnedIds.has(id));
  const roots = withSubtasks(
    unpinned.filter((chat) => !needsAttention(chat)),
    leaf,
  );
  let rows = 0;
  const days = Array.from(
    groupBy(roots, ({ chat }) => startOfDay(chat.lastMessageDate)),
    ([day, children]) => {
      const collapsed = rows >= UNFOLDED_ROWS;
      rows += children.length;
      return group(`day/${day}`, nameOfDay(day, now), children, collapsed);
    },
  );
  return [
    group('pinned', 'Pinned', chats.filter(({ id }) => pinnedIds.has(id)).map(leaf)),
    group('attention', 'Needs attention', unpinned.filter(needsAttention).map(leaf)),
    ...earlierGroups,
    group('panes', 'Open panes', open),
    ...days,
    group('deleted', 'Recently deleted', deleted.map(leaf)),
  ].filter(({ children }) => children.length > 0);
}

/** Puts each subtask under its parent. One whose parent is missing, or is its own descendant, stands by itself. */
function withSubtasks(chats: readonly Chat[], leaf: (chat: Chat) => ChatNode): ChatNode[] {
  const keys = new Set(chats.map(keyOf));
  const parentKey = (chat: Chat) => keyOf({ ...chat, id: chat.parentId ?? '' });
  const subtasks = groupBy(chats, parentKey);
  const placed = new Set<Chat>();
  const place = (chat: Chat): ChatNode[] => {
    if (placed.has(chat)) return [];
    placed.add(chat);
    const children = (subtasks.get(keyOf(chat)) ?? []).toReversed().flatMap(place);
    // The editor keeps a row folded that it knew without children, so a parent gets another id.
    return [children.length > 0 ? { ...leaf(chat), id: `parent/${keyOf(chat)}`, children } : leaf(chat)];
  };
  return [...chats.filter((chat) => !keys.has(parentKey(chat))).flatMap(place), ...chats.flatMap(place)];
}
