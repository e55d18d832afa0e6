import { chatUri } from '../formats/vscode/chat-uri';
import { type Chat, isHealable } from '../model/chat';
import { type ChatIndex, isShown, isValidEntry } from '../model/chat-index';
import {
  allows,
  type BringChange,
  type MarkChange,
  type Change,
  type HealChange,
  type Intent,
  type ListChange,
  type Obstacle,
  type Plan,
  type UnlistChange,
} from '../model/plan';
import { asFields, asText, type Fields } from '../model/values';
import type { Arrival } from './bring/arrival';
import { countDisplaced, overCap } from './cap';
import { type Diagnosis, needsEntry } from './diagnose';
import { entryFor } from './entry';

/** What planning needs to know of a chat that is brought in. */
export type Arrived = Pick<
  Arrival,
  'origin' | 'id' | 'relation' | 'title' | 'renamed' | 'turns' | 'lastMessageDate' | 'mark'
>;

/**
 * A chat that is brought in gets its entry from a second plan, made once its file is there.
 * @param arrived The chats that an earlier step of this repair has brought, for that second plan.
 */
export function planRepair(
  diagnosis: Diagnosis,
  intent: Intent,
  arrivals: readonly Arrived[] = [],
  arrived: readonly Arrived[] = [],
): Plan {
  const { store, chats, index, cap, database } = diagnosis;
  const obstacle = obstacleTo(intent, diagnosis);
  const travelling = [...arrivals, ...arrived].filter(({ renamed }) => renamed);
  const renamed = [...intent.renames, ...chats.filter((chat) => chat.renamed), ...travelling];
  const renames = new Map(renamed.map(({ id, title }) => [id, title]));
  const base = {
    store,
    chats,
    origins: arrivals.map(({ origin }) => origin),
    renames: Array.from(renames, ([id, title]) => ({ id, title })),
  };
  if (obstacle) return { ...base, origins: intent.bring, changes: [], rebuildsDatabase: false, displaced: 0, obstacle };

  const over = arrivalsOverCap(diagnosis, arrivals);
  const brings = arrivals.flatMap(({ origin, id, relation, title, turns }): BringChange[] =>
    relation === 'same' ? [] : [{ kind: 'bring', id, title, origin, relation, turns, overCap: over.has(id) }],
  );
  const coming = new Set(brings.map(({ id }) => id));
  const heals = chats
    .filter((chat) => isHealable(chat) && allows(intent.heal, chat.id) && !coming.has(chat.id))
    .map(healChange);
  const healed = new Set(heals.map(({ id }) => id));
  const intact = chats.filter(
    (chat) => chat.files.length > 0 && !coming.has(chat.id) && (chat.damage.length === 0 || healed.has(chat.id)),
  );
  const removals = planRemovals(diagnosis, intent, new Set(intact.map(({ id }) => id))).filter(
    ({ id }) => !coming.has(id),
  );
  const grown = new Set(arrived.filter(({ relation }) => relation !== 'same').map(({ id }) => id));
  const { listings, marks } = withMarks(
    planListings(diagnosis, { renames, grown, retitled: new Set(travelling.map(({ id }) => id)) }, intact, removals),
    [...arrivals, ...arrived],
    index,
  );
  const writesIndex = removals.length + listings.length + marks.length + brings.length > 0;
  return {
    ...base,
    changes: [...brings, ...heals, ...listings, ...marks, ...removals],
    rebuildsDatabase: writesIndex && database !== undefined && database.condition !== 'sound',
    displaced: listings.length > 0 ? countDisplaced(cap, entriesAfter(index, [...removals, ...listings])) : 0,
  };
}

export function obstacleTo({ bring }: Intent, { obstacle, indexObstacle }: Diagnosis): Obstacle | undefined {
  return obstacle ?? (bring.length > 0 ? indexObstacle : undefined);
}

function arrivalsOverCap({ chats, index, cap }: Diagnosis, arrivals: readonly Arrived[]): Set<string> {
  const dated = arrivals.flatMap(({ id, lastMessageDate }) => (lastMessageDate ? { id, lastMessageDate } : []));
  if (dated.length === 0) return new Set();
  const candidates = new Map(
    [...chats.filter((chat) => needsEntry(chat, index)), ...dated].map((one) => [one.id, one]),
  );
  return overCap(cap, index.entries, [...candidates.values()]);
}

/** A mark that the user has set or cleared in this store always wins over one that comes from elsewhere. */
function withMarks(
  listings: readonly ListChange[],
  arrivals: readonly Arrived[],
  index: ChatIndex,
): { listings: ListChange[]; marks: MarkChange[] } {
  const travelling = new Map<string, Fields>();
  const marks: MarkChange[] = [];
  for (const { id, title, mark: theirs } of arrivals) {
    if (!theirs) continue;
    const ours = index.marks.get(id);
    const mark = { ...theirs, ...ours, resource: chatUri(id) };
    if (['archived', 'pinned'].some((name) => theirs[name] === true && ours?.[name] === undefined))
      marks.push({ kind: 'mark', id, title, mark });
    else if (!ours) travelling.set(id, mark);
  }
  return { listings: listings.map((change) => ({ ...change, mark: travelling.get(change.id) })), marks };
}

export function markEdits(changes: readonly Change[]): Map<string, unknown> {
  return new Map(changes.flatMap((change) => ('mark' in change && change.mark ? [[change.id, change.mark]] : [])));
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

interface Imports {
  readonly renames: ReadonlyMap<string, string>;
  /** The chats that got more turns from elsewhere, and those that got a title. */
  readonly grown: ReadonlySet<string>;
  readonly retitled: ReadonlySet<string>;
}

function planListings(
  { index, cap }: Diagnosis,
  { renames, grown, retitled }: Imports,
  intact: readonly Chat[],
  removals: readonly UnlistChange[],
): ListChange[] {
  const remaining = entriesAfter(index, removals);
  const over = overCap(
    cap,
    remaining,
    intact.filter((chat) => needsEntry(chat, index)),
  );

  return intact.flatMap((chat): ListChange[] => {
    const { id } = chat;
    const entry = remaining.get(id);
    const list = (reason: ListChange['reason'], title = chat.title): ListChange[] => [
      { kind: 'list', id, title, reason, entry: entryFor({ ...chat, title }, entry), before: entry },
    ];
    if (remaining.has(id) && !isValidEntry(entry)) return list('invalid');
    if (isValidEntry(entry) && isShown(id, entry)) {
      if (retitled.has(id) && entry.title !== renames.get(id)) return list('outdated', renames.get(id));
      if (grown.has(id) && entry.lastMessageDate < chat.lastMessageDate) return list('outdated');
      return index.status === 'rejected'
        ? [{ kind: 'list', id, title: chat.title, reason: 'discarded', entry, before: entry }]
        : [];
    }
    if (!needsEntry(chat, index) || over.has(id)) return [];
    return entry ? list('hidden', renames.get(id)) : list('missing', renames.get(id));
  });
}
