import { type Chat, lastModified } from '../../model/chat';
import type { ChatIndex } from '../../model/chat-index';
import { messageOf, NotNowError } from '../../model/errors';
import type { Store } from '../../model/store';
import { isWritable } from '../../sources/sources';
import { withWriteLock } from '../../storage/lock';
import { pauseIfDue } from '../../storage/pause';
import { budgetOf, usedBytes } from './space';
import { isCopyCurrent, takeCopy } from './take';
import { copyFloor, tidyVault } from './upkeep';

export interface Scanned {
  readonly store: Store;
  readonly index: ChatIndex;
  readonly chats: readonly Chat[];
}

export interface BackupReport {
  readonly copied: number;
  readonly current: number;
  /** Chats that have no copy because the budget has no room for them. */
  readonly noRoom: number;
  /** Chats that were being written, and are copied next time. */
  readonly busy: number;
  readonly failures: readonly { readonly id: string; readonly message: string }[];
  /** Copies of intact chats that were dropped to make room. */
  readonly dropped: number;
}

function bytesOf({ files }: Chat): number {
  return files.reduce((bytes, { size }) => bytes + size, 0);
}

/** Brings the copies of these chats up to date, the most recently changed first. */
export async function backUp(
  userData: string,
  scans: readonly Scanned[],
  progress?: (done: number, total: number) => void,
): Promise<BackupReport> {
  const all = scans
    .filter(({ store }) => isWritable(store))
    .flatMap(({ store, index, chats }) =>
      chats.filter((chat) => chat.turns > 0 && chat.files.length > 0).map((chat) => ({ store, index, chat })),
    );
  const due = all
    .filter(({ store, index, chat }) => !isCopyCurrent(userData, store, index, chat))
    .sort((a, b) => lastModified(b.chat) - lastModified(a.chat));
  const report = {
    copied: 0,
    current: all.length - due.length,
    noRoom: 0,
    busy: 0,
    dropped: 0,
    failures: [] as { id: string; message: string }[],
  };
  if (due.length === 0) return report;

  const budget = budgetOf(userData);
  let floor = copyFloor(userData);
  // An upper bound, since it counts new bytes before compression. The vault is measured only when it says "full".
  let mayBeUsed = usedBytes(userData);
  for (const [done, { store, index, chat }] of due.entries()) {
    try {
      if (chat.beingWritten) throw new NotNowError();
      if (bytesOf(chat) > budget || lastModified(chat) <= floor) {
        report.noRoom++;
        continue;
      }
      // One chat at a time, so that a repair or another window never waits for a whole pass.
      await withWriteLock(userData, () => {
        takeCopy(userData, store, index, chat);
        mayBeUsed += bytesOf(chat);
        if (mayBeUsed > budget) mayBeUsed = usedBytes(userData);
        if (mayBeUsed <= budget) return;
        const space = tidyVault(userData);
        report.dropped += space.dropped;
        [mayBeUsed, floor] = [space.used, copyFloor(userData)];
      });
      if (isCopyCurrent(userData, store, index, chat)) report.copied++;
    } catch (error) {
      if (error instanceof NotNowError) report.busy++;
      else report.failures.push({ id: chat.id, message: messageOf(error) });
    }
    progress?.(done + 1, due.length);
    await pauseIfDue();
  }
  return report;
}
