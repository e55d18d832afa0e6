import type { Job } from '../../model/plan';
import { startHelper } from '../../repair/pending/helper-process';
import {
  type FixResult,
  hasPendingFixes,
  type PendingFix,
  readPendingFixes,
  takeResult,
} from '../../repair/pending/records';
import { cancelPendingFix, repairOnQuit } from '../../repair/pending/request';
import { recordEditor } from '../../storage/editor-record';
import type { EngineContext } from './context';

/** The fixes that this window shows: its own or, if it has none, those for other workspaces. */
export function pendingFixesOf({ userData, stores }: EngineContext): PendingFix[] {
  const fixes = readPendingFixes(userData);
  const own = fixes.filter(({ storeId }) => stores.some(({ id }) => id === storeId));
  return own.length > 0 ? own : fixes;
}

export function pendingCalls(context: EngineContext) {
  const { userData, editor, place } = context;
  return {
    recordEditor: (): void =>
      recordEditor(userData, { editorVersion: place.editorVersion, inBrowser: place.inBrowser }),
    repairOnQuit: (jobs: readonly Job[]): Promise<void> => repairOnQuit(editor, jobs),
    takeResults: (): FixResult[] => context.stores.flatMap(({ id }) => takeResult(userData, id) ?? []),

    async cancelPendingFix(): Promise<void> {
      for (const { storeId } of pendingFixesOf(context)) await cancelPendingFix(userData, storeId);
    },

    /** A logout, an update or a restart ends a helper, so each run of the app starts its own. */
    async resumeHelper(): Promise<void> {
      if (!editor.isServer && hasPendingFixes(userData)) await startHelper(editor);
    },
  };
}
