import * as v from 'valibot';
import type { ChatIndex } from '../model/chat-index';
import { ownPath, recordFormat, recordPath } from '../storage/own-data';
import { assumedCap, type Cap, capOfVersion, cappedEntries } from './cap';

/** A repair grows the index past the size that gave the cap away. This holds the guess until the editor trims it. */
const assumption = recordFormat(1, v.object({ size: v.number(), entryCount: v.number() }));

function fileOf(userData: string, storeId: string): string {
  return recordPath(ownPath(userData, 'caps'), storeId);
}

export function capOf(userData: string, storeId: string, index: ChatIndex, editorVersion?: string): Cap | undefined {
  if (editorVersion) return capOfVersion(editorVersion);
  const entryCount = cappedEntries(index.entries).length;
  const earlier = entryCount > 0 ? assumption.read(fileOf(userData, storeId)) : undefined;
  return earlier?.entryCount === entryCount ? { size: earlier.size, assumed: true } : assumedCap(entryCount);
}

export function rememberAssumedCap(userData: string, storeId: string, cap: Cap, entries: ChatIndex['entries']): void {
  assumption.write(fileOf(userData, storeId), { size: cap.size, entryCount: cappedEntries(entries).length });
}
