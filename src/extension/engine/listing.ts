import path from 'node:path';
import { performance } from 'node:perf_hooks';
import { withEarlierCopy } from '../../archive/copies/weigh';
import { type Chat, newestFirst } from '../../model/chat';
import { examine } from '../../repair/examine';
import { pendingFolder } from '../../repair/pending/records';
import { digestOf } from '../../storage/files';
import { vaultPath } from '../../storage/vault';
import type { EngineContext, WindowFacts } from './context';
import { type EarlierChats, earlierChats } from './earlier';
import { pendingFixesOf } from './pending';
import { type TranscriptOffer, TranscriptOffers } from './transcripts';
import { foldersAwaitingChats, foldersInUse } from './watched-folders';

export interface PendingStatus {
  readonly type: 'repair' | 'undo';
  readonly failure?: string;
  /** The fix is for other workspaces only. */
  readonly elsewhere: boolean;
}

/** All that the window shows. */
export interface Listing {
  /** Newest first, without the empty and the deleted ones. */
  readonly chats: readonly Chat[];
  readonly deleted: readonly Chat[];
  readonly earlier: readonly EarlierChats[];
  readonly transcripts: readonly TranscriptOffer[];
  /** When the newest empty chat was started. */
  readonly lastEmptyChat: number;
  readonly pending: PendingStatus | undefined;
  /** What keeps a store's chats or its index from being read. */
  readonly problems: readonly string[];
  /** The folders in which a change can change this listing. */
  readonly watch: readonly string[];
  /** Equal for equal listings. */
  readonly digest: string;
  /** How long making it kept the engine's thread busy. */
  readonly busyMs: number;
}

export function listingCalls(context: EngineContext) {
  const transcripts = new TranscriptOffers(context.store);
  return {
    tell(facts: Partial<WindowFacts>): void {
      context.facts = { ...context.facts, ...facts };
    },

    /** The newest chats, to show while a large store is being read for the first time. */
    async glance(): Promise<Chat[]> {
      const diagnoses = await examine(context.scanner, context.stores, { ...context.scanOptions, glance: true });
      const chats = diagnoses.flatMap((diagnosis) => diagnosis.chats).filter(context.includes);
      return chats.filter(({ turns, damage }) => turns > 0 && damage.length === 0).sort(newestFirst);
    },

    async list(): Promise<Listing> {
      const { userData, store, stores } = context;
      const before = performance.eventLoopUtilization();
      const diagnoses = await examine(context.scanner, stores, context.scanOptions);
      const everyChat = diagnoses.flatMap((diagnosis) => diagnosis.chats);
      const chats = everyChat.filter(context.includes).sort(newestFirst);
      const [fix] = pendingFixesOf(context);
      const listing = {
        chats: chats
          .filter(({ state }) => state !== 'empty' && state !== 'deleted')
          .map((chat) => withEarlierCopy(userData, chat)),
        deleted: chats.filter(({ state }) => state === 'deleted'),
        earlier: await earlierChats(context, everyChat),
        transcripts: transcripts.find(chats.filter(({ source }) => source === 'vscode')),
        lastEmptyChat:
          chats.find(({ state, source }) => state === 'empty' && source === 'vscode')?.lastMessageDate ?? 0,
        pending: fix && {
          type: fix.task.type,
          failure: fix.failure,
          elsewhere: !stores.some(({ id }) => id === fix.storeId),
        },
        problems: diagnoses.flatMap(({ obstacle }) => (obstacle?.kind === 'failed' ? obstacle.message : [])),
        watch: [
          ...stores.map(({ folder }) => folder),
          ...foldersInUse(chats, context.facts.paneChatIds),
          ...diagnoses.flatMap(foldersAwaitingChats),
          path.dirname(store.folder),
          pendingFolder(userData),
          vaultPath(userData, 'copies', store.id),
        ],
      };
      return {
        ...listing,
        digest: digestOf([JSON.stringify(listing)]),
        busyMs: performance.eventLoopUtilization(before).active,
      };
    },
  };
}
