import { type Chat, isHealable } from '../model/chat';
import { type ChatIndex, isShown, isValidEntry } from '../model/chat-index';
import {
  allows,
  type Change,
  type HealChange,
  type Intent,
  type ListChange,
  type Plan,
  type UnlistChange,
} from '../model/plan';
import { asFields, asText } from '../model/values';
import { countDisplaced, overCap } from './cap';
import { type Diagnosis, needsEntry } from './diagnose';
import { entryFor } from './entry';

export function planRepair(diagnosis: Diagnosis, intent: Intent): Plan {
  const { store, chats, index, cap, obstacle } = diagnosis;
  if (obstacle) return { store, chats, changes: [], rebuildsDatabase: false, displaced: 0, obstacle };

  const heals = chats.filter((chat) => isHealable(chat) && allows(intent.heal, chat.id)).map(healChange);
  const healed = new Set(heals.map(({ id }) => id));
  const intact = chats.filter((chat) => chat.files.length > 0 && (chat.damage.length === 0 || healed.has(chat.id)));
  const removals = planRemovals(diagnosis, intent, new Set(intact.map(({ id }) => id)));
  const listings = planListings(diagnosis, intent, intact, removals);
  const edited = entriesAfter(index, [...removals, ...listings]);
  return {
    store,
    chats,
    changes: [...heals, ...listings, ...removals],
    rebuildsDatabase:
      removals.length + listings.length > 0 && diagnosis.database?.condition !== 'sound' && Boolean(diagnosis.database),
    displaced: listings.length > 0 ? countDisplaced(cap, edited) : 0,
  };
}

/** New entries by chat id, with undefined for one that goes. */
export function entryEdits(changes: readonly Change[]): Map<string, unknown> {
  const edits = new Map<string, unknown>();
  for (const change of changes) {
    if (change.kind === 'list') edits.set(change.id, change.entry);
    else if (change.kind === 'unlist') edits.set(change.id, undefined);
  }
  return edits;
}

export function entriesAfter(index: ChatIndex, changes: readonly Change[]): Map<string, unknown> {
  return new Map([...new Map([...index.entries, ...entryEdits(changes)])].filter(([, entry]) => entry !== undefined));
}

function healChange({ id, title, damage, turns, lostBytes = 0 }: Chat): HealChange {
  return { kind: 'heal', id, title, damage, turns, lostBytes };
}

function planRemovals({ chats, index }: Diagnosis, intent: Intent, intactIds: ReadonlySet<string>): UnlistChange[] {
  const removals = new Map<string, UnlistChange>();
  for (const [id, entry] of index.entries) {
    const title = asText(asFields(entry).title) ?? '';
    if (!isValidEntry(entry) && !intactIds.has(id)) removals.set(id, { kind: 'unlist', id, title, reason: 'invalid' });
  }
  for (const { id, title, state, files, beingWritten } of chats) {
    if (!index.entries.has(id) || beingWritten) continue;
    if (state === 'empty' && allows(intent.removeEmpty, id))
      removals.set(id, { kind: 'unlist', id, title, reason: 'empty' });
    else if (files.length === 0 && allows(intent.removeOrphans, id))
      removals.set(id, { kind: 'unlist', id, title, reason: 'orphaned' });
  }
  return [...removals.values()];
}

function planListings(
  { index, cap }: Diagnosis,
  intent: Intent,
  intact: readonly Chat[],
  removals: readonly UnlistChange[],
): ListChange[] {
  const remaining = entriesAfter(index, removals);
  const over = overCap(
    cap,
    remaining,
    intact.filter((chat) => needsEntry(chat, index)),
  );
  const renames = new Map(intent.renames.map(({ id, title }) => [id, title]));

  return intact.flatMap((chat): ListChange[] => {
    const { id } = chat;
    const entry = remaining.get(id);
    const list = (reason: ListChange['reason'], title = chat.title): ListChange[] => [
      { kind: 'list', id, title, reason, entry: entryFor({ ...chat, title }, entry), before: entry },
    ];
    if (remaining.has(id) && !isValidEntry(entry)) return list('invalid');
    if (isValidEntry(entry) && isShown(id, entry)) {
      return index.status === 'rejected'
        ? [{ kind: 'list', id, title: chat.title, reason: 'discarded', entry, before: entry }]
        : [];
    }
    if (!needsEntry(chat, index) || over.has(id)) return [];
    return entry ? list('hidden') : list('missing', renames.get(id));
  });
}
