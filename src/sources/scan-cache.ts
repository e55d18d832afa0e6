import fs from 'node:fs';
import path from 'node:path';
import { version } from '../../package.json';
import type { Findings } from '../model/chat';
import { writeAtomically } from '../storage/atomic-write';
import type { DatabaseReading } from '../storage/database/state-database';
import { makePrivateFolder, ownPath, recordPath } from '../storage/own-data';

export interface CachedChat {
  readonly stamp: string;
  readonly findings: Findings;
}

/** What a store's files held when they had these stamps. */
export interface StoreCache {
  chats: Map<string, CachedChat>;
  database?: DatabaseReading;
}

type StoredCache = readonly [chats: [string, CachedChat][], database: DatabaseReading | null];

export function cachePath(userData: string, storeId: string): string {
  return recordPath(ownPath(userData, 'cache'), storeId);
}

/** Ties a cache to its length and to the release that wrote it, since a later one may find more. */
function sealOf(body: string): string {
  return `${version} ${body.length}`;
}

export function readCache(file: string): StoreCache {
  try {
    const [seal, body = ''] = fs.readFileSync(file, 'utf8').split('\n');
    if (seal === sealOf(body)) {
      const [chats, database] = JSON.parse(body) as StoredCache;
      return { chats: new Map(chats), database: database ?? undefined };
    }
  } catch {
    // Without a cache the files are read again.
  }
  return { chats: new Map() };
}

export function writeCache(file: string, { chats, database }: StoreCache): void {
  const body = JSON.stringify([[...chats], database ?? null] satisfies StoredCache);
  try {
    makePrivateFolder(path.dirname(file));
    writeAtomically(file, [sealOf(body), '\n', body], { durable: false });
  } catch {
    // A full or read-only disk must not stop anyone from seeing their chats.
  }
}
