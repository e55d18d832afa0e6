import { backUp, type BackupReport } from '../../archive/copies/back-up';
import { eraseCopies } from '../../archive/copies/forget';
import { readCopies } from '../../archive/copies/records';
import { bytesBelow } from '../../archive/copies/space';
import { type SpaceReport, tidyVault } from '../../archive/copies/upkeep';
import { dropOtherSearchData } from '../../archive/search/search-data';
import { examine } from '../../repair/examine';
import { forgetChat } from '../../repair/forget';
import { withWriteLock } from '../../storage/lock';
import { ownPath } from '../../storage/own-data';
import type { EngineContext } from './context';

export interface SpaceDetails extends SpaceReport {
  readonly copies: number;
  readonly searchBytes: number;
  /** Copies of chats that are gone, oldest first. */
  readonly lost: readonly { readonly id: string; readonly title: string; readonly withFolder: boolean }[];
}

export function copyCalls(context: EngineContext) {
  const { userData, scanner } = context;
  const tidy = async (): Promise<SpaceReport> => {
    const report = await withWriteLock(userData, () => tidyVault(userData));
    for (const { store, chats } of await examine(scanner, context.stores, context.scanOptions)) {
      dropOtherSearchData(
        userData,
        store.id,
        chats.map(({ id }) => id),
      );
    }
    return report;
  };
  return {
    tidy,

    async backUp(): Promise<BackupReport> {
      const diagnoses = await examine(scanner, context.stores, context.scanOptions);
      return backUp(
        userData,
        diagnoses.map((diagnosis) => ({ ...diagnosis, chats: diagnosis.chats.filter(context.includes) })),
      );
    },

    async space(): Promise<SpaceDetails> {
      const report = await tidy();
      const copies = readCopies(userData).sort((a, b) => a.latest.lastMessageDate - b.latest.lastMessageDate);
      const lost = copies.flatMap(({ id, latest, gone, earlier }) =>
        gone || earlier.length > 0 ? { id, title: latest.title, withFolder: gone?.withFolder ?? false } : [],
      );
      return { ...report, copies: copies.length, searchBytes: bytesBelow(ownPath(userData, 'search')), lost };
    },

    forget: (id: string, title: string): Promise<void> => forgetChat(userData, id, title),
    eraseCopies: (): Promise<void> => withWriteLock(userData, () => eraseCopies(userData)),
  };
}
