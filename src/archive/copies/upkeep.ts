import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { DAY } from '../../model/time';
import { describeFile } from '../../storage/files';
import { isRepair, listRuns, runFolder, timeOfRun } from '../../storage/journal';
import { recordFormat } from '../../storage/own-data';
import { vaultPath } from '../../storage/vault';
import { searchDataPath } from '../search/search-data';
import { type Copy, copyPath, readCopies, writeCopy } from './records';
import { budgetOf, Ledger } from './space';
import { storeOf } from './weigh';

const KEEP_DELETED_DAYS = 30;

/** Chats last changed up to this time lost their copies to the budget. Copying them again would only push others out. */
const floorRecord = recordFormat(1, v.object({ budget: v.number(), changedUpTo: v.number() }));

export interface SpaceReport {
  readonly used: number;
  readonly budget: number;
  /** Copies of intact chats that were dropped to make room. */
  readonly dropped: number;
  /** If still over the budget: the only copies of lost chats, oldest first. They go only if the user agrees. */
  readonly onlyCopies: readonly Pick<Copy, 'id' | 'storeId'>[];
}

function floorPath(userData: string): string {
  return vaultPath(userData, 'budget.json');
}

export function copyFloor(userData: string): number {
  const floor = floorRecord.read(floorPath(userData));
  return floor?.budget === budgetOf(userData) ? floor.changedUpTo : 0;
}

/** Expires deleted chats, frees what no record needs, and keeps to the budget. The caller holds the write lock. */
export function tidyVault(userData: string): SpaceReport {
  const now = Date.now();
  const budget = budgetOf(userData);
  const copies = readCopies(userData).map((copy) =>
    withoutOldVersions(userData, noteWhetherGone(userData, copy, now), now),
  );
  const ledger = new Ledger(userData);
  const expired = new Set(
    copies.filter(({ gone }) => gone && !gone.withFolder && now - gone.since > KEEP_DELETED_DAYS * DAY),
  );
  for (const { storeId, id } of expired) {
    ledger.remove(copyPath(userData, storeId, id));
    fs.rmSync(searchDataPath(userData, storeId, id), { force: true });
  }

  const kept = copies.filter((copy) => !expired.has(copy));
  const dropped = makeRoom(userData, ledger, budget, kept, now);
  const changedUpTo = dropped.reduce((latest, { changed }) => Math.max(latest, changed), copyFloor(userData));
  if (dropped.length > 0) floorRecord.write(floorPath(userData), { budget, changedUpTo });
  else if (ledger.used < budget / 2) fs.rmSync(floorPath(userData), { force: true });

  const droppedCopies = new Set(dropped.map(({ copy }) => copy));
  const onlyCopies = ledger.used > budget ? kept.filter((copy) => !droppedCopies.has(copy)) : [];
  onlyCopies.sort((a, b) => a.latest.lastMessageDate - b.latest.lastMessageDate);
  return {
    used: ledger.used,
    budget,
    dropped: dropped.length,
    onlyCopies: onlyCopies.map(({ id, storeId }) => ({ id, storeId })),
  };
}

/** Drops what is least needed first: old backups, then copies of chats that are intact, then all but the last repair. */
function makeRoom(userData: string, ledger: Ledger, budget: number, copies: readonly Copy[], now: number) {
  const runs = listRuns(userData);
  const lastRepair = runs.find(isRepair);
  const spareRuns = runs.filter((run) => run !== lastRepair).reverse();
  const dropRuns = (matches: (run: string) => boolean) => {
    for (const run of spareRuns.filter(matches)) if (ledger.used > budget) ledger.remove(runFolder(userData, run));
  };
  dropRuns((run) => !isRepair(run) || now - timeOfRun(run) > KEEP_DELETED_DAYS * DAY);

  const intact = ledger.used > budget ? copies.flatMap((copy) => asIntact(userData, copy) ?? []) : [];
  const dropped = intact
    .sort((a, b) => a.changed - b.changed)
    .filter(({ copy }) => {
      if (ledger.used <= budget) return false;
      ledger.remove(copyPath(userData, copy.storeId, copy.id));
      return true;
    });
  dropRuns(() => true);
  return dropped;
}

function filesNow(userData: string, copy: Copy) {
  const { folder } = storeOf(userData, copy);
  return copy.latest.files.map(({ name }) => describeFile(path.join(folder, name)));
}

/** Only a chat whose files are still exactly the sound ones that were copied can do without its copy. */
function asIntact(userData: string, copy: Copy): { copy: Copy; changed: number } | undefined {
  const files = filesNow(userData, copy);
  const isIntact =
    copy.earlier.length === 0 &&
    !copy.latest.damaged &&
    copy.latest.files.every(({ stamp }, n) => files[n]?.stamp === stamp);
  return isIntact ? { copy, changed: Math.max(...files.map((file) => file?.modified ?? 0)) } : undefined;
}

function noteWhetherGone(userData: string, copy: Copy, now: number): Copy {
  const isGone = filesNow(userData, copy).every((file) => file === undefined);
  if (isGone === (copy.gone !== undefined)) return copy;
  const withFolder = !fs.existsSync(storeOf(userData, copy).folder);
  const noted = { ...copy, gone: isGone ? { since: now, withFolder } : undefined };
  writeCopy(userData, noted);
  return noted;
}

/** Turns that a chat has lost are kept as long as a deleted chat is, and for as long as the chat is not sound. */
function withoutOldVersions(userData: string, copy: Copy, now: number): Copy {
  const earlier = copy.earlier.filter(({ replacedAt = now }) => now - replacedAt <= KEEP_DELETED_DAYS * DAY);
  if (earlier.length === copy.earlier.length || !asIntact(userData, { ...copy, earlier: [] })) return copy;
  writeCopy(userData, { ...copy, earlier });
  return { ...copy, earlier };
}
