import path from 'node:path';
import * as v from 'valibot';
import { namesIn } from './files';
import { recordFormat, recordPath, recordsIn } from './own-data';
import { KeptSchema, vaultPath } from './vault';
import { loadCrypto } from './on-demand';

const ValueChangeSchema = v.object({ id: v.string(), before: v.optional(v.unknown()), after: v.optional(v.unknown()) });

const StepSchema = v.object({
  storeId: v.string(),
  /** From the user-data folder, so that the journal still holds after that folder has moved. */
  path: v.string(),
  chatId: v.optional(v.string()),
  /** The file as it was, or null if there was none. Absent if the editor itself made the change. */
  before: v.nullish(KeptSchema),
  /** The SHA-256 of what was written, or null if the file was removed. Absent if it was only copied. */
  after: v.nullish(v.string()),
  /** The file that this one was copied from, also from the user-data folder. */
  copiedFrom: v.optional(v.string()),
  entries: v.optional(v.array(ValueChangeSchema)),
  marks: v.optional(v.array(ValueChangeSchema)),
  undone: v.optional(v.boolean()),
});

export type ValueChange = v.InferOutput<typeof ValueChangeSchema>;
export type Step = v.InferOutput<typeof StepSchema>;

export interface StoredStep extends Step {
  readonly file: string;
}

/** Only a repair can be undone. The other runs are journalled for the originals that they keep. */
export type Purpose = 'repair' | 'undo' | 'upkeep';

const stepRecord = recordFormat(1, StepSchema);

export function runFolder(userData: string, run = ''): string {
  return vaultPath(userData, 'journal', run);
}

/** A name for a run of steps. Names sort by time. */
export function newRun(userData: string, purpose: Purpose): string {
  // A clock that was set back must not make a new run look older than the last one.
  const time = Math.max(Date.now(), timeOfRun(listRuns(userData)[0] ?? '0') + 1);
  return `${String(time).padStart(15, '0')}-${loadCrypto().randomUUID().slice(0, 8)}-${purpose}`;
}

export function timeOfRun(run: string): number {
  return Number.parseInt(run, 10);
}

export function isRepair(run: string): boolean {
  return run.endsWith('-repair');
}

/** Newest first. */
export function listRuns(userData: string): string[] {
  return namesIn(runFolder(userData))
    .filter((name) => /^\d+-/.test(name))
    .sort()
    .reverse();
}

export function readSteps(userData: string, run: string): StoredStep[] {
  return recordsIn(runFolder(userData, path.basename(run))).flatMap((file) => {
    const step = stepRecord.read(file);
    return step ? [{ ...step, file }] : [];
  });
}

export function countSteps(userData: string, run: string): number {
  return recordsIn(runFolder(userData, run)).length;
}

export function stepFile(userData: string, run: string, sequence: number): string {
  return recordPath(runFolder(userData, run), String(sequence).padStart(6, '0'));
}

export function writeStep({ file, ...step }: StoredStep): void {
  stepRecord.write(file, step);
}
