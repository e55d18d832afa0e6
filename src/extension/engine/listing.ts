import path from 'node:path';
import { type Chat, newestFirst } from '../../model/chat';
import { belongsTo } from '../../model/project';
import { examine } from '../../repair/examine';
import { pendingFolder, readPendingFix } from '../../repair/pending/records';
import { digestOf } from '../../storage/files';
import type { EngineContext, WindowFacts } from './context';

export interface PendingStatus {
  readonly type: 'repair' | 'undo';
  readonly failure?: string;
}

/** All that the window shows. */
export interface Listing {
  /** Newest first, without the empty ones. */
  readonly chats: readonly Chat[];
  /** When the newest empty chat was started. */
  readonly lastEmptyChat: number;
  readonly pending: PendingStatus | undefined;
  /** What keeps a store's chats or its index from being read. */
  readonly problems: readonly string[];
  /** The folders in which a change can change this listing. */
  readonly watch: readonly string[];
  /** Equal for equal listings. */
  readonly digest: string;
}

export function listingCalls(context: EngineContext) {
  return {
    tell(facts: Partial<WindowFacts>): void {
      context.facts = { ...context.facts, ...facts };
    },

    async list(): Promise<Listing> {
      const { userData, store, stores, facts } = context;
      const diagnoses = await examine(context.scanner, stores, context.scanOptions);
      const chats = diagnoses
        .flatMap((diagnosis) => diagnosis.chats)
        .filter((chat) => belongsTo(chat, facts.folders) || facts.paneChatIds.includes(chat.id))
        .sort(newestFirst);
      const fix = readPendingFix(userData, store.id);
      const listing = {
        chats: chats.filter(({ state }) => state !== 'empty'),
        lastEmptyChat:
          chats.find(({ state, source }) => state === 'empty' && source === 'vscode')?.lastMessageDate ?? 0,
        pending: fix && { type: fix.task.type, failure: fix.failure },
        problems: diagnoses.flatMap(({ obstacle }) => (obstacle?.kind === 'failed' ? obstacle.message : [])),
        watch: [...stores.map(({ folder }) => folder), path.dirname(store.folder), pendingFolder(userData)],
      };
      return { ...listing, digest: digestOf([JSON.stringify(listing)]) };
    },
  };
}
