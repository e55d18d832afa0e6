import fs from 'node:fs';
import * as v from 'valibot';
import type { Intent } from '../../model/plan';
import { ownPath, recordFormat, recordPath, recordsIn } from '../../storage/own-data';
import { KeptSchema } from '../../storage/vault';

const Name = v.pipe(v.string(), v.regex(/^[^.\\/][^\\/]*$/));
const Ids = v.union([v.literal('all'), v.array(v.string())]);

const OriginSchema = v.variant('from', [
  v.object({
    from: v.literal('store'),
    chatId: Name,
    storeId: Name,
    userData: v.optional(v.string()),
    byName: v.boolean(),
  }),
  v.object({ from: v.literal('copy'), chatId: Name, storeId: Name }),
  v.object({ from: v.literal('transcript'), chatId: Name }),
  v.object({ from: v.literal('project'), chatId: Name, folder: v.string() }),
]);

const IntentSchema: v.GenericSchema<unknown, Intent> = v.object({
  storeId: v.string(),
  heal: Ids,
  settle: Ids,
  removeOrphans: Ids,
  removeEmpty: Ids,
  bring: v.array(OriginSchema),
  project: v.optional(v.string()),
  renames: v.array(v.object({ id: v.string(), title: v.string() })),
});

const PendingFixSchema = v.object({
  storeId: Name,
  task: v.variant('type', [
    v.object({
      type: v.literal('repair'),
      intent: IntentSchema,
      /** The database and its `.backup` as they were when the repair was asked for. */
      spares: v.array(v.object({ modified: v.number(), kept: KeptSchema })),
    }),
    v.object({ type: v.literal('undo'), run: v.string() }),
  ]),
  /** Why the last attempt left it pending. */
  failure: v.optional(v.string()),
});

const ResultSchema = v.object({
  type: v.picklist(['repair', 'undo']),
  run: v.string(),
  done: v.array(v.object({ kind: v.string(), id: v.string() })),
  skipped: v.array(v.string()),
});

/** What the user approved for one store, to be applied once the editor has quit. */
export type PendingFix = v.InferOutput<typeof PendingFixSchema>;
/** What the helper did and read back, kept until the editor has reported it. */
export type FixResult = v.InferOutput<typeof ResultSchema>;

const pendingRecord = recordFormat(1, PendingFixSchema);
const resultRecord = recordFormat(1, ResultSchema);

export function pendingFolder(userData: string): string {
  return ownPath(userData, 'pending');
}

export function hasPendingFixes(userData: string): boolean {
  return recordsIn(pendingFolder(userData)).length > 0;
}

export function readPendingFixes(userData: string): PendingFix[] {
  return recordsIn(pendingFolder(userData)).flatMap((file) => pendingRecord.read(file) ?? []);
}

export function readPendingFix(userData: string, storeId: string): PendingFix | undefined {
  return pendingRecord.read(recordPath(pendingFolder(userData), storeId));
}

export function writePendingFix(userData: string, fix: PendingFix): void {
  pendingRecord.write(recordPath(pendingFolder(userData), fix.storeId), fix);
}

export function removePendingFix(userData: string, storeId: string): void {
  fs.rmSync(recordPath(pendingFolder(userData), storeId), { force: true });
}

export function writeResult(userData: string, storeId: string, result: FixResult): void {
  resultRecord.write(recordPath(ownPath(userData, 'results'), storeId), result);
}

export function takeResult(userData: string, storeId: string): FixResult | undefined {
  const file = recordPath(ownPath(userData, 'results'), storeId);
  const result = resultRecord.read(file);
  fs.rmSync(file, { force: true });
  return result;
}
