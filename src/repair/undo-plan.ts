import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parseIndex } from '../formats/vscode/index-text';
import { isValidEntry } from '../model/chat-index';
import { type Obstacle, obstacleOf } from '../model/plan';
import { asFields, asText } from '../model/values';
import { readDatabase } from '../storage/database/state-database';
import { digestOf, digestOfFile } from '../storage/files';
import { isRepair, listRuns, readSteps, type StoredStep, type ValueChange } from '../storage/journal';
import { readKept } from '../storage/vault';
import { stillHolds } from './bring/still-holds';

/** One chat's file or index entry. */
export interface UndoItem {
  readonly storeId: string;
  readonly id: string;
  readonly title?: string;
  readonly what: 'file' | 'entry' | 'mark';
}

export interface UndoStep {
  readonly step: StoredStep;
  readonly path: string;
  /** The database's stamp when its values were read. */
  readonly stamp?: string;
  /** `bytes` puts the whole file back. `values` edits a database that has had other changes since. */
  readonly how: 'bytes' | 'values' | 'nothing';
  readonly entries: readonly ValueChange[];
  readonly marks: readonly ValueChange[];
  readonly items: readonly UndoItem[];
  /** What stays as it is, because it has changed since the repair or has become the only copy. */
  readonly skipped: readonly UndoItem[];
  readonly obstacle?: Obstacle;
}

export interface UndoPlan {
  readonly run: string;
  readonly steps: readonly UndoStep[];
}

export interface UndoScope {
  readonly run?: string;
  readonly storeIds?: readonly string[];
}

/** Plans taking back the last repair that changed something. Undefined if there is none. */
export async function planUndo(
  userData: string,
  { run: wanted, storeIds }: UndoScope = {},
): Promise<UndoPlan | undefined> {
  for (const run of wanted ? [wanted] : listRuns(userData).filter(isRepair)) {
    const open = readSteps(userData, run).filter((step) => !step.undone && (storeIds?.includes(step.storeId) ?? true));
    const steps = await planSteps(userData, open);
    if (steps.some((step) => step.obstacle || step.items.length + step.skipped.length > 0)) return { run, steps };
  }
  return undefined;
}

export function isDatabaseStep(step: StoredStep): boolean {
  return step.entries !== undefined;
}

async function planSteps(userData: string, steps: readonly StoredStep[]): Promise<UndoStep[]> {
  const guarded = async (
    step: StoredStep,
    plan: (base: UndoStep) => UndoStep | Promise<UndoStep>,
  ): Promise<UndoStep> => {
    const file = path.resolve(userData, step.path);
    const base: UndoStep = {
      step,
      path: file,
      how: 'nothing',
      entries: [],
      marks: [],
      items: [],
      skipped: [],
    };
    try {
      return await plan(base);
    } catch (error) {
      return { ...base, obstacle: obstacleOf(error) };
    }
  };
  // Last step first, each seeing its file as the undoing of the later ones will leave it.
  const digests = new Map<string, string | null>();
  const files: UndoStep[] = [];
  for (const step of steps.toReversed()) {
    if (!isDatabaseStep(step) && step.after !== undefined)
      files.push(await guarded(step, (base) => planFile(userData, base, digests)));
  }
  const keptFiles = new Set(files.flatMap(({ skipped }) => skipped.map(keyOf)));
  const databases: UndoStep[] = [];
  for (const step of steps.filter(isDatabaseStep))
    databases.push(await guarded(step, (base) => planDatabase(base, keptFiles)));

  // Removing a file whose entry stays would leave an orphan in place of a chat.
  const keptEntries = new Set(databases.flatMap(({ skipped }) => skipped.map(keyOf)));
  const spare = (file: UndoStep): UndoStep =>
    file.step.before === null && file.items.some((item) => keptEntries.has(keyOf(item)))
      ? { ...file, how: 'nothing', items: [], skipped: file.items }
      : file;
  return [...databases, ...files.map(spare)];
}

function keyOf({ storeId, id }: Pick<UndoItem, 'storeId' | 'id'>): string {
  return `${storeId}/${id}`;
}

function planFile(userData: string, base: UndoStep, digests: Map<string, string | null>): UndoStep {
  const { storeId, chatId, before, after, copiedFrom } = base.step;
  const item: UndoItem = { storeId, id: chatId ?? path.basename(base.path), what: 'file' };
  const digest = digests.has(base.path) ? digests.get(base.path) : (digestOfFile(base.path) ?? null);
  const original = before ? digestOf(readKept(userData, before)) : null;
  if (digest === original) return base;
  const isOnlyCopy = () => copiedFrom !== undefined && !stillHolds(path.resolve(userData, copiedFrom), base.path);
  if (digest !== after || isOnlyCopy()) return { ...base, skipped: [item] };
  digests.set(base.path, original);
  return { ...base, how: 'bytes', items: [item] };
}

async function planDatabase(base: UndoStep, keptFiles: ReadonlySet<string>): Promise<UndoStep> {
  const { storeId, entries = [], marks = [], after } = base.step;
  const itemOf = (change: ValueChange): UndoItem => {
    return { storeId, id: change.id, title: asText(asFields(change.after ?? change.before).title), what: 'entry' };
  };
  const markItem = ({ id }: ValueChange): UndoItem => ({ storeId, id, what: 'mark' });
  const listed = new Set(entries.map(({ id }) => id));
  const standsAlone = ({ id }: ValueChange) => !listed.has(id);
  const followsKeptFile = ({ id }: ValueChange) => keptFiles.has(keyOf({ storeId, id }));
  const reading = await readDatabase(base.path);
  if (after && digestOfFile(base.path) === after && !entries.some(followsKeptFile)) {
    return { ...base, how: 'bytes', items: [...entries.map(itemOf), ...marks.filter(standsAlone).map(markItem)] };
  }

  const now = parseIndex(reading.texts);
  const differsFromBefore = (values: ReadonlyMap<string, unknown>) => (change: ValueChange) =>
    !isDeepStrictEqual(values.get(change.id), change.before);
  const isAsWritten = (values: ReadonlyMap<string, unknown>, change: ValueChange) =>
    isDeepStrictEqual(values.get(change.id), change.after) && !followsKeptFile(change);
  // An invalid entry is not put back among newer ones: VS Code would discard them all.
  const changed = entries
    .filter(differsFromBefore(now.entries))
    .filter((change) => change.after !== undefined || isValidEntry(change.before));
  const revertible = changed.filter((change) => isAsWritten(now.entries, change));
  const revertibleMarks = marks.filter((change) => isAsWritten(now.marks, change));
  return {
    ...base,
    stamp: reading.stamp,
    how: revertible.length + revertibleMarks.length > 0 ? 'values' : 'nothing',
    entries: revertible.map((change) => (isValidEntry(change.before) ? change : { ...change, before: undefined })),
    marks: revertibleMarks,
    items: [...revertible.map(itemOf), ...revertibleMarks.filter(standsAlone).map(markItem)],
    skipped: [
      ...changed.filter((change) => !isAsWritten(now.entries, change)).map(itemOf),
      ...marks
        .filter(differsFromBefore(now.marks))
        .filter((change) => standsAlone(change) && !isAsWritten(now.marks, change))
        .map(markItem),
    ],
  };
}
