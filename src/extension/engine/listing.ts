import path from 'node:path';
import type { IndexTexts } from '../../formats/vscode/index-text';
import { type Chat, newestFirst } from '../../model/chat';
import { examine } from '../../repair/examine';
import { readPendingFix } from '../../repair/pending/records';
import { digestOf } from '../../storage/files';
import { ownPath } from '../../storage/own-data';
import type { EngineContext } from './context';

export interface PendingStatus {
  readonly type: 'repair' | 'undo';
  readonly failure?: string;
}

/** All that the window shows. */
export interface Listing {
  readonly chats: readonly Chat[];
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
    async list(): Promise<Listing> {
      const { userData, store, stores } = context;
      const diagnoses = await examine(context.scanner, stores, context.scanOptions);
      const fix = readPendingFix(userData, store.id);
      const listing = {
        chats: diagnoses
          .flatMap(({ chats }) => chats)
          .filter(({ state }) => state !== 'empty')
          .sort(newestFirst),
        pending: fix && { type: fix.task.type, failure: fix.failure },
        problems: diagnoses.flatMap(({ obstacle }) => (obstacle?.kind === 'failed' ? obstacle.message : [])),
        watch: [...stores.map(({ folder }) => folder), path.dirname(store.folder), ownPath(userData, 'pending')],
      };
      return { ...listing, digest: digestOf([JSON.stringify(listing)]) };
    },

    reportIndex(texts: IndexTexts | undefined): void {
      context.reportedIndex = texts;
    },
  };
}
