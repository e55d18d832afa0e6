import { isDeepStrictEqual } from 'node:util';
import { parseIndex } from '../formats/vscode/index-text';
import { NotNowError } from '../model/errors';
import { type Obstacle, obstacleOf } from '../model/plan';
import { readDatabase, writeIndex } from '../storage/database/state-database';
import { describeFile, digestOf, digestOfFile } from '../storage/files';
import { type ValueChange, writeStep } from '../storage/journal';
import { readKept } from '../storage/vault';
import type { WriteDoor } from '../storage/write-door';
import { noteTakenBack } from './bring/brought-record';
import { isDatabaseStep, planUndo, type UndoItem, type UndoScope, type UndoStep } from './undo-plan';

export interface UndoOutcome {
  readonly undone: readonly UndoItem[];
  readonly skipped: readonly UndoItem[];
  readonly obstacles: readonly Obstacle[];
  /** Steps in a database were left for after the editor has quit. */
  readonly databaseLeft: boolean;
}

/** Plans the undo again from the disk as it is now, applies it, and reads each step back. */
export async function applyUndo(door: WriteDoor, scope: UndoScope, { filesOnly = false } = {}): Promise<UndoOutcome> {
  const steps = (await planUndo(door.userData, scope))?.steps ?? [];
  const isLeft = (step: UndoStep) => filesOnly && isDatabaseStep(step.step) && step.how !== 'nothing';
  const undone: UndoItem[] = [];
  const obstacles: Obstacle[] = [];
  // A store's database comes first. Where it cannot be changed, the files that its entries point at stay too.
  const blocked = new Set<string>();
  for (const step of steps.filter((step) => !isLeft(step))) {
    if (blocked.has(step.step.storeId)) continue;
    try {
      if (step.obstacle)
        throw step.obstacle.kind === 'not-now'
          ? new NotNowError(step.obstacle.message)
          : new Error(step.obstacle.message);
      if (step.how !== 'nothing' && !(await (step.how === 'bytes' ? restoreBytes : revertValues)(door, step))) {
        throw new Error(`${step.path} was written, but reading it back did not show the change.`);
      }
      writeStep({ ...step.step, undone: true });
      for (const item of step.items) undone.push(item);
    } catch (error) {
      obstacles.push(obstacleOf(error));
      if (isDatabaseStep(step.step)) blocked.add(step.step.storeId);
    }
  }
  return { undone, obstacles, skipped: steps.flatMap((step) => step.skipped), databaseLeft: steps.some(isLeft) };
}

function restoreBytes(door: WriteDoor, { step, path }: UndoStep): boolean {
  const { storeId, chatId, before, after } = step;
  const stamp = describeFile(path)?.stamp;
  if ((digestOfFile(path) ?? null) !== after) throw new NotNowError(`${path} has just changed. Try again.`);
  const target = { storeId, chatId, path, stamp, entries: step.entries && [] };
  if (before) door.write(target, readKept(door.userData, before));
  else door.remove(target);
  if (!before && chatId !== undefined) noteTakenBack(door.userData, storeId, chatId);
  return digestOfFile(path) === (before ? digestOf(readKept(door.userData, before)) : undefined);
}

async function revertValues(door: WriteDoor, { step, path, stamp, entries, marks }: UndoStep): Promise<boolean> {
  const edits = (changes: readonly ValueChange[]) => new Map(changes.map(({ id, before }) => [id, before]));
  await writeIndex(door, {
    storeId: step.storeId,
    database: path,
    stamp,
    entries: edits(entries),
    marks: edits(marks),
  });
  const index = parseIndex((await readDatabase(path)).texts);
  const areBack = (changes: readonly ValueChange[], values: ReadonlyMap<string, unknown>) =>
    changes.every(({ id, before }) => isDeepStrictEqual(values.get(id), before));
  return areBack(entries, index.entries) && areBack(marks, index.marks);
}
