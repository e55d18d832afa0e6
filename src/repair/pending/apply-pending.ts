import { findStoresAndRemains } from '../../archive/copies/weigh';
import { messageOf } from '../../model/errors';
import { type Obstacle, obstaclesOf, type Outcome } from '../../model/plan';
import type { StoreScanner } from '../../sources/store-scanner';
import { vscodeStore } from '../../sources/vscode/stores';
import { onceEditorHasQuit } from '../../storage/guards';
import { withWriteLock } from '../../storage/lock';
import { readKept } from '../../storage/vault';
import { throughDoor, type WriteDoor } from '../../storage/write-door';
import { applyRepairs } from '../apply';
import { applyUndo } from '../undo';
import {
  type FixResult,
  type PendingFix,
  readPendingFixes,
  removePendingFix,
  writePendingFix,
  writeResult,
} from './records';

const EDITOR_IS_BACK = 'The editor started again before the fix could be applied.';
const STORE_IS_GONE = 'The workspace’s storage folder is gone.';

/** Applies every pending fix. One that could not be applied in full stays pending, with the reason. */
export async function applyPendingFixes(scanner: StoreScanner): Promise<Outcome[]> {
  const { userData, editor } = scanner;
  const guard = onceEditorHasQuit(editor);
  try {
    if (editor.isRunning()) throw new Error(EDITOR_IS_BACK);
    await throughDoor(userData, 'undo', guard, applyPendingUndos);
    return await throughDoor(userData, 'repair', guard, (door) => applyPendingRepairs(scanner, door));
  } catch (error) {
    await withWriteLock(userData, () => {
      for (const fix of readPendingFixes(userData)) writePendingFix(userData, { ...fix, failure: messageOf(error) });
    });
    throw error;
  }
}

async function applyPendingUndos(door: WriteDoor): Promise<void> {
  for (const fix of readPendingFixes(door.userData)) {
    if (fix.task.type !== 'undo') continue;
    const { run } = fix.task;
    const { undone, skipped, obstacles } = await applyUndo(door, { run, storeIds: [fix.storeId] });
    const done = undone.map(({ what, id }) => ({ kind: what, id }));
    conclude(door.userData, fix, { type: 'undo', run, done, skipped: skipped.map(({ id }) => id) }, obstacles);
  }
}

async function applyPendingRepairs(scanner: StoreScanner, door: WriteDoor): Promise<Outcome[]> {
  const { userData } = scanner;
  const stores = new Map(findStoresAndRemains(userData).map((store) => [store.id, store]));
  const jobs = readPendingFixes(userData).flatMap((fix) => {
    if (fix.task.type !== 'repair') return [];
    const { project, bring } = fix.task.intent;
    const store =
      stores.get(fix.storeId) ?? (bring.length > 0 ? vscodeStore(userData, fix.storeId, project) : undefined);
    if (!store) writePendingFix(userData, { ...fix, failure: STORE_IS_GONE });
    return store ? [{ fix, store, ...fix.task }] : [];
  });
  const spares = new Map(
    jobs.map((job) => [
      job.store.id,
      job.spares.map(({ modified, kept }) => ({ modified, read: () => Buffer.concat([...readKept(userData, kept)]) })),
    ]),
  );

  const outcomes = await applyRepairs(scanner, door, jobs, { spares });
  for (const [n, outcome] of outcomes.entries()) {
    const done = outcome.done.map(({ kind, id }) => ({ kind, id }));
    conclude(userData, jobs[n]!.fix, { type: 'repair', run: door.run, done, skipped: [] }, obstaclesOf(outcome));
  }
  return outcomes;
}

function conclude(userData: string, fix: PendingFix, result: FixResult, [obstacle]: readonly Obstacle[]): void {
  // The result goes first: a kill between the two leaves a fix that finds nothing to do, not a repair never reported.
  if (!obstacle || result.done.length > 0) writeResult(userData, fix.storeId, result);
  if (obstacle) writePendingFix(userData, { ...fix, failure: obstacle.message });
  else removePendingFix(userData, fix.storeId);
}
