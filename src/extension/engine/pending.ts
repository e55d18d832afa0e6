import type { Job } from '../../model/plan';
import { startHelper } from '../../repair/pending/helper-process';
import { type FixResult, hasPendingFixes, takeResult } from '../../repair/pending/records';
import { cancelPendingFix, repairOnQuit } from '../../repair/pending/request';
import { recordEditor } from '../../storage/editor-record';
import type { EngineContext } from './context';

export function pendingCalls({ userData, editor, store, place }: EngineContext) {
  return {
    recordEditor: (): void =>
      recordEditor(userData, { editorVersion: place.editorVersion, inBrowser: place.inBrowser }),
    repairOnQuit: (jobs: readonly Job[]): Promise<void> => repairOnQuit(editor, jobs),
    cancelPendingFix: (): Promise<void> => cancelPendingFix(userData, store.id),
    takeResult: (): FixResult | undefined => takeResult(userData, store.id),

    /** A logout, an update or a restart ends a helper, so each run of the app starts its own. */
    async resumeHelper(): Promise<void> {
      if (!editor.isServer && hasPendingFixes(userData)) await startHelper(editor);
    },
  };
}
