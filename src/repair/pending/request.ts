import { NotNowError } from '../../model/errors';
import type { Choice, Intent, Job } from '../../model/plan';
import { backupOf } from '../../storage/database/state-database';
import { type EditorWatch, SERVER_HAS_NO_DATABASE } from '../../storage/editor-watch';
import { describeFile } from '../../storage/files';
import { onceEditorHasQuit } from '../../storage/guards';
import { withWriteLock } from '../../storage/lock';
import { throughDoor } from '../../storage/write-door';
import { startHelper } from './helper-process';
import { readPendingFix, removePendingFix, writePendingFix } from './records';

/** Stores approved repairs and makes sure that a helper is waiting to apply them. */
export async function repairOnQuit(editor: EditorWatch, jobs: readonly Job[]): Promise<void> {
  await addPendingRepairs(editor, jobs);
  await startHelper(editor);
}

/** Joins a store's pending repair, and replaces its pending undo. */
export async function addPendingRepairs(editor: EditorWatch, jobs: readonly Job[]): Promise<void> {
  const { userData } = editor;
  if (editor.isServer) throw new NotNowError(SERVER_HAS_NO_DATABASE);
  await throughDoor(userData, 'upkeep', onceEditorHasQuit(editor), (door) => {
    for (const { store, intent } of jobs) {
      // Quitting copies the database over its backup, sound or not, so the helper would be too late to keep either.
      const spares = (store.database ? [backupOf(store.database), store.database] : []).flatMap((path) => {
        const modified = describeFile(path)?.modified ?? 0;
        const kept = door.snapshot({ storeId: store.id, path });
        return kept ? [{ modified, kept }] : [];
      });
      const earlier = readPendingFix(userData, store.id)?.task;
      const task =
        earlier?.type === 'repair'
          ? { intent: unite(earlier.intent, intent), spares: [...earlier.spares, ...spares] }
          : { intent, spares };
      writePendingFix(userData, { storeId: store.id, task: { type: 'repair', ...task } });
    }
  });
}

/** Replaces a pending repair of these stores, which would list again what the undo takes out. */
export async function undoOnQuit(editor: EditorWatch, run: string, storeIds: readonly string[]): Promise<void> {
  if (editor.isServer) throw new NotNowError(SERVER_HAS_NO_DATABASE);
  await withWriteLock(editor.userData, () => {
    for (const storeId of storeIds) writePendingFix(editor.userData, { storeId, task: { type: 'undo', run } });
  });
  await startHelper(editor);
}

export function withPendingRepair(userData: string, storeIds: readonly string[]): string[] {
  return storeIds.filter((id) => readPendingFix(userData, id)?.task.type === 'repair');
}

export function cancelPendingFix(userData: string, storeId: string): Promise<void> {
  return withWriteLock(userData, () => removePendingFix(userData, storeId));
}

function unite(earlier: Intent, later: Intent): Intent {
  const either = (a: Choice, b: Choice): Choice => (a === 'all' || b === 'all' ? 'all' : [...new Set([...a, ...b])]);
  return {
    storeId: later.storeId,
    heal: either(earlier.heal, later.heal),
    settle: either(earlier.settle, later.settle),
    removeOrphans: either(earlier.removeOrphans, later.removeOrphans),
    removeEmpty: either(earlier.removeEmpty, later.removeEmpty),
    bring: [...earlier.bring, ...later.bring],
    project: later.project,
    renames: [...earlier.renames, ...later.renames],
  };
}
