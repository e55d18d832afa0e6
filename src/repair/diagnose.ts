import { type Chat, type ChatState, type ChatSummary, isHealable, newestFirst } from '../model/chat';
import { type ChatIndex, isShown } from '../model/chat-index';
import type { Damage } from '../model/damage';
import { asFields, asText } from '../model/values';
import type { StoreScan } from '../sources/store-scanner';
import { type Cap, cappedEntries, overCap } from './cap';
import { renameIn } from './entry';

export interface Diagnosis extends StoreScan {
  readonly cap: Cap | undefined;
  /** Newest first. */
  readonly chats: readonly Chat[];
}

/** Damage that hides nothing, so that a file without turns is still just an empty chat. */
const HARMLESS_WHEN_EMPTY: ReadonlySet<Damage> = new Set([
  'byte-order-mark',
  'bad-line-breaks',
  'no-final-newline',
  'misnamed',
]);

/** Weighs a store's files against its index. */
export function diagnose(scan: StoreScan, cap: Cap | undefined): Diagnosis {
  const { store, index } = scan;
  const found = scan.summaries
    .filter(({ id, stray }) => !stray || index.entries.has(id))
    .map((summary) => chatOf(summary, scan));
  const over = overCap(
    cap,
    index.entries,
    found.filter((chat) => needsEntry(chat, index)),
  );
  const ids = new Set(found.map(({ id }) => id));

  const orphans = cappedEntries(index.entries)
    .filter(([id]) => !ids.has(id))
    .map(([id, entry]): Chat => ({
      id,
      source: store.source,
      workspaceId: store.id,
      files: [],
      title: entry.title,
      lastMessageDate: entry.lastMessageDate,
      turns: 0,
      damage: [],
      state: entry.isEmpty ? 'empty' : 'orphaned',
      renamed: false,
      archived: isArchived(id, index),
    }));
  const capped = found.map((chat): Chat =>
    chat.state === 'unlisted' && over.has(chat.id) ? { ...chat, state: 'over-cap' } : chat,
  );
  return { ...scan, cap, chats: [...capped, ...orphans].sort(newestFirst) };
}

/** Whether the chat is worth listing, as it is or once healed, and has no entry that would show it. */
export function needsEntry(chat: Chat, index: ChatIndex): boolean {
  const isUsable = chat.turns > 0 && !chat.beingWritten && (chat.damage.length === 0 || isHealable(chat));
  return isUsable && index.status !== 'unknown' && !isShown(chat.id, index.entries.get(chat.id));
}

function chatOf(summary: ChatSummary, scan: StoreScan): Chat {
  const { index } = scan;
  const entry = index.entries.get(summary.id);
  const damage = summary.turns > 0 || summary.beingWritten ? summary.damage : damageWithoutTurns(summary, entry);
  const rename = summary.turns > 0 ? renameIn(entry, summary) : undefined;
  const fileTitle = summary.turns === 0 && damage.length > 0 ? '' : summary.title;
  return Object.assign({}, summary, {
    damage,
    workspaceId: scan.store.id,
    title: rename ?? (fileTitle || asText(asFields(entry).title) || `Chat ${summary.id.slice(0, 8)}`),
    state: damage.length > 0 ? stateOfDamaged(damage) : stateOfIntact(summary, scan),
    renamed: rename !== undefined,
    archived: isArchived(summary.id, index),
  });
}

function damageWithoutTurns({ damage }: ChatSummary, entry: unknown): readonly Damage[] {
  const { isEmpty } = asFields(entry);
  const harmful = damage.filter(
    (kind) => !HARMLESS_WHEN_EMPTY.has(kind) && !(kind === 'zero-bytes' && isEmpty === true),
  );
  return harmful.length === 0 && isEmpty === false ? ['wiped'] : harmful;
}

function stateOfDamaged(damage: readonly Damage[]): ChatState {
  // A history item is to Roo what an index entry is to VS Code.
  return damage.every((kind) => kind === 'no-history-item') ? 'unlisted' : 'damaged';
}

function stateOfIntact({ id, turns, beingWritten }: ChatSummary, { store, index }: StoreScan): ChatState {
  if (!store.database) return turns > 0 ? 'listed' : 'empty';
  if (index.status === 'accepted' && isShown(id, index.entries.get(id))) return 'listed';
  if (turns === 0) return 'empty';
  return index.status === 'unknown' || beingWritten ? 'unknown' : 'unlisted';
}

function isArchived(id: string, index: ChatIndex): boolean {
  return index.marks.get(id)?.archived === true;
}
