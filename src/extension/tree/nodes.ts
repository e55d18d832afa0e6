import { type Chat, isLost } from '../../model/chat';
import { nameOfDay, startOfDay } from '../../model/time';

export interface ChatNode {
  readonly type: 'chat';
  readonly id: string;
  readonly chat: Chat;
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

export function keyOf({ source, workspaceId, id }: Pick<Chat, 'source' | 'workspaceId' | 'id'>): string {
  return `${source}/${workspaceId}/${id}`;
}

function needsAttention(chat: Chat): boolean {
  return isLost(chat) || chat.state === 'orphaned';
}

/** Chats that need attention first, then the rest by day. `chats` is newest first. */
export function buildTree(chats: readonly Chat[], now: number): GroupNode[] {
  const nodeOf = (chat: Chat): ChatNode => ({ type: 'chat', id: keyOf(chat), chat, children: [] });
  const days = new Map<number, ChatNode[]>();
  for (const chat of chats.filter((chat) => !needsAttention(chat))) {
    const day = startOfDay(chat.lastMessageDate);
    days
      .set(day, days.get(day) ?? [])
      .get(day)
      ?.push(nodeOf(chat));
  }

  let rows = 0;
  const groups: GroupNode[] = [
    { type: 'group', id: 'attention', label: 'Needs attention', children: chats.filter(needsAttention).map(nodeOf) },
    ...Array.from(days, ([day, children]): GroupNode => {
      const collapsed = rows >= UNFOLDED_ROWS;
      rows += children.length;
      return { type: 'group', id: `day/${day}`, label: nameOfDay(day, now), children, collapsed };
    }),
  ];
  return groups.filter(({ children }) => children.length > 0);
}
