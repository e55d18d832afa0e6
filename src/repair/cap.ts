import { newestFirst } from '../model/chat';
import { type IndexEntry, isShown, isValidEntry } from '../model/chat-index';
import { minorVersionOf } from '../model/editor-version';

/** VS Code keeps only its newest entries, empty chats included, and drops the rest at each save. */
export interface Cap {
  readonly size: number;
  /** Guessed from the size of the index, because no editor version is on record. */
  readonly assumed: boolean;
}

interface Dated {
  readonly id: string;
  readonly lastMessageDate: number;
}

/** Newest first, by the first minor version of VS Code 1.x that has the cap. */
const CAPS = [
  { since: 130, size: 400 },
  { since: 109, size: 50 },
  { since: 0, size: 25 },
] as const;

export function capOfVersion(version: string): Cap {
  return { size: (CAPS.find(({ since }) => minorVersionOf(version) >= since) ?? CAPS[0]).size, assumed: false };
}

export function assumedCap(entryCount: number): Cap | undefined {
  return CAPS.some(({ size }) => size === entryCount) ? { size: entryCount, assumed: true } : undefined;
}

export function cappedEntries(entries: ReadonlyMap<string, unknown>): [string, IndexEntry][] {
  return [...entries].filter((pair): pair is [string, IndexEntry] => isValidEntry(pair[1]) && !pair[1].isExternal);
}

/** The candidates for an entry that VS Code would drop again at its next save. */
export function overCap(
  cap: Cap | undefined,
  entries: ReadonlyMap<string, unknown>,
  candidates: readonly Dated[],
): Set<string> {
  if (!cap) return new Set();
  const candidateIds = new Set(candidates.map(({ id }) => id));
  const held = cappedEntries(entries).flatMap(([id, { lastMessageDate }]) =>
    candidateIds.has(id) ? [] : [{ id, lastMessageDate }],
  );
  const oldestHeld = held.reduce((oldest, entry) => Math.min(oldest, entry.lastMessageDate), Infinity);
  const beyond = [...held, ...candidates].sort(newestFirst).slice(cap.size);
  const isOver = ({ id, lastMessageDate }: Dated) =>
    candidateIds.has(id) && (!cap.assumed || lastMessageDate <= oldestHeld);
  return new Set(beyond.filter(isOver).map(({ id }) => id));
}

/** How many listed chats VS Code will drop from these entries. */
export function countDisplaced(cap: Cap | undefined, entries: ReadonlyMap<string, unknown>): number {
  if (!cap || cap.assumed) return 0;
  const ranked = cappedEntries(entries).sort(([, a], [, b]) => newestFirst(a, b));
  return ranked.slice(cap.size).filter(([id, entry]) => isShown(id, entry)).length;
}
