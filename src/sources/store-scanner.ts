import { setTimeout as sleep } from 'node:timers/promises';
import type { IndexTexts } from '../formats/vscode/index-text';
import { type ChatFiles, type ChatSummary, type Findings, lastModified, stampOf } from '../model/chat';
import { UNKNOWN_INDEX } from '../model/chat-index';
import { MEGABYTE } from '../model/limits';
import { type Obstacle, obstacleOf } from '../model/plan';
import type { Store } from '../model/store';
import type { Spare } from '../storage/database/state-database';
import { type EditorWatch, SERVER_HAS_NO_DATABASE } from '../storage/editor-watch';
import { indexFromTexts, type IndexScan, readIndex } from './read-index';
import { cachePath, readCache, type StoreCache, writeCache } from './scan-cache';
import { SOURCES } from './sources';
import { checkAll, type Progress } from './worker-pool';

export interface StoreScan extends IndexScan {
  /** Set also for a store without chats, where it matters only if chats are to be brought in. */
  readonly indexObstacle?: Obstacle;
  readonly store: Store;
  readonly summaries: readonly ChatSummary[];
}

export interface ScanOptions {
  readonly progress?: Progress;
  /** Reads only the few chats that changed last, and leaves out the others that are not cached. */
  readonly glance?: boolean;
  /** Indexes that the editor itself reported, by store id. A browser-hosted editor has no database to read. */
  readonly reported?: ReadonlyMap<string, IndexTexts>;
  /** The chats that a running assistant says that it lists, by store id. */
  readonly knownIds?: ReadonlyMap<string, readonly string[]>;
  readonly spares?: ReadonlyMap<string, readonly Spare[]>;
}

interface Listing {
  readonly store: Store;
  readonly summaries: readonly ChatSummary[];
  readonly obstacle?: Obstacle;
}

/** How long a damaged file must rest before we believe that no one is in the middle of writing it. */
const REST_MS = { editorRunning: 1500, editorClosed: 150 };

const GLANCE = { chats: 20, bytes: 8 * MEGABYTE };

function newestFew(chats: readonly ChatFiles[]): ChatFiles[] {
  let bytes = 0;
  const newest = chats.toSorted((a, b) => lastModified(b) - lastModified(a)).slice(0, GLANCE.chats);
  return newest.filter(({ files }, n) => (bytes += files[0]?.size ?? 0) <= GLANCE.bytes || n === 0);
}

/** Reads stores, and each file only once for as long as it stays the same. */
export class StoreScanner {
  readonly userData: string;
  private readonly caches = new Map<string, StoreCache>();
  private readonly changedCaches = new Set<Store>();

  constructor(
    readonly editor: EditorWatch,
    private readonly options = { keepsCache: true },
  ) {
    this.userData = editor.userData;
  }

  async scan(stores: readonly Store[], options: ScanOptions = {}): Promise<StoreScan[]> {
    const listings = await (options.glance ? this.list(stores, options) : this.listAtRest(stores, options));
    // The index is read last: the editor writes a chat first and its entry after it.
    const scans: StoreScan[] = [];
    for (const { store, summaries: found, obstacle } of listings) {
      const summaries =
        (await SOURCES[store.source].review?.(this.userData, found, options.knownIds?.get(store.id))) ?? found;
      const index = obstacle ? { index: UNKNOWN_INDEX, obstacle } : await this.readIndex(store, options);
      // A database that cannot be used is none of our business where there is no chat to list in it.
      scans.push({
        store,
        summaries,
        ...index,
        obstacle: summaries.length > 0 ? index.obstacle : obstacle,
        indexObstacle: index.obstacle,
      });
    }
    for (const store of this.options.keepsCache ? this.changedCaches : [])
      writeCache(cachePath(this.userData, store.id), this.cacheOf(store));
    this.changedCaches.clear();
    return scans;
  }

  private async listAtRest(stores: readonly Store[], options: ScanOptions): Promise<Listing[]> {
    const first = await this.list(stores, options);
    const damaged = first.flatMap(({ summaries }) => summaries.filter((chat) => chat.damage.length > 0));
    if (damaged.length === 0) return first;
    const rest = this.editor.isRunning() ? REST_MS.editorRunning : REST_MS.editorClosed;
    const waits = damaged.map((chat) => lastModified(chat) + rest - Date.now()).filter((ms) => ms > 0);
    if (waits.length === 0) return first;

    await sleep(
      Math.min(
        rest,
        waits.reduce((a, b) => Math.max(a, b)),
      ),
    );
    const rested = new Set(damaged.map(stampOf));
    const judge = (chat: ChatSummary): ChatSummary =>
      chat.damage.length === 0 || rested.has(stampOf(chat)) ? chat : { ...chat, damage: [], beingWritten: true };
    return (await this.list(stores)).map((listing) => ({ ...listing, summaries: listing.summaries.map(judge) }));
  }

  private async list(stores: readonly Store[], { progress, glance }: ScanOptions = {}): Promise<Listing[]> {
    const listings = stores.map((store) => {
      try {
        return { store, chats: SOURCES[store.source].list(store) };
      } catch (error) {
        return { store, chats: [], obstacle: obstacleOf(error) };
      }
    });
    const findings = new Map<ChatFiles, Findings>();
    const unread: ChatFiles[] = [];
    for (const { store, chats } of listings) {
      const cache = this.cacheOf(store);
      for (const chat of chats) {
        const cached = cache.chats.get(chat.id);
        if (cached?.stamp === stampOf(chat)) findings.set(chat, cached.findings);
        else unread.push(chat);
      }
    }
    // Starting SQLite takes one thread, so it is best done while the others have reading to do.
    const meanwhile = async () => {
      for (const store of stores) await this.readIndex(store, {});
    };
    for (const [chat, found] of await checkAll(glance ? newestFew(unread) : unread, { progress, meanwhile }))
      findings.set(chat, found);

    return listings.map(({ store, chats, obstacle }) => {
      const read = chats.filter((chat) => findings.has(chat)).map((chat) => [chat, findings.get(chat)!] as const);
      if (!glance) this.remember(store, read);
      // Spreading two objects into one takes a slow path in V8.
      return { store, obstacle, summaries: read.map(([chat, found]) => Object.assign({}, chat, found)) };
    });
  }

  private remember(store: Store, read: readonly (readonly [ChatFiles, Findings])[]): void {
    const cache = this.cacheOf(store);
    // What makes a file unreadable can pass without the file changing.
    const lasting = read.filter(([, findings]) => findings.cause === undefined);
    const isSame = ([chat, findings]: (typeof read)[number]) => cache.chats.get(chat.id)?.findings === findings;
    if (lasting.length === cache.chats.size && lasting.every(isSame)) return;
    cache.chats = new Map(lasting.map(([chat, findings]) => [chat.id, { stamp: stampOf(chat), findings }]));
    this.changedCaches.add(store);
  }

  async readIndex(store: Store, { reported, spares }: ScanOptions): Promise<IndexScan> {
    const texts = reported?.get(store.id);
    if (texts) return indexFromTexts(texts);
    if (!store.database) return { index: UNKNOWN_INDEX };
    if (this.editor.isServer)
      return { index: UNKNOWN_INDEX, obstacle: { kind: 'not-now', message: SERVER_HAS_NO_DATABASE } };
    const cache = this.cacheOf(store);
    const before = cache.database;
    const scan = await readIndex(store.database, cache, spares?.get(store.id));
    if (cache.database !== before) this.changedCaches.add(store);
    return scan;
  }

  private cacheOf({ id }: Store): StoreCache {
    let cache = this.caches.get(id);
    if (!cache) this.caches.set(id, (cache = readCache(cachePath(this.userData, id))));
    return cache;
  }
}
