import { undoOnQuit, withPendingRepair } from '../../repair/pending/request';
import { applyUndo, type UndoOutcome } from '../../repair/undo';
import { isDatabaseStep, planUndo, type UndoItem } from '../../repair/undo-plan';
import { exceptOpenChats } from '../../storage/guards';
import { throughDoor } from '../../storage/write-door';
import type { EngineContext } from './context';

export interface UndoPreview {
  readonly run: string;
  readonly items: readonly UndoItem[];
  readonly skipped: readonly UndoItem[];
  readonly cancelsPendingRepair: boolean;
}

export function undoCalls(context: EngineContext) {
  const { userData, editor } = context;
  const scopeOf = (run?: string) => ({ run, storeIds: context.stores.map(({ id }) => id) });
  return {
    async previewUndo(run?: string): Promise<UndoPreview | undefined> {
      const plan = await planUndo(userData, scopeOf(run));
      return (
        plan && {
          run: plan.run,
          items: plan.steps.flatMap(({ items }) => items),
          skipped: plan.steps.flatMap(({ skipped }) => skipped),
          cancelsPendingRepair:
            plan.steps.some(({ step }) => isDatabaseStep(step)) &&
            withPendingRepair(userData, [context.store.id]).length > 0,
        }
      );
    },

    /** Takes back files at once. What is in the database becomes a pending fix. */
    async undo(run: string, openChatIds: readonly string[]): Promise<UndoOutcome> {
      const outcome = await throughDoor(userData, 'undo', exceptOpenChats(openChatIds), (door) =>
        applyUndo(door, scopeOf(run), { filesOnly: true }),
      );
      if (outcome.databaseLeft) await undoOnQuit(editor, run, [context.store.id]);
      return outcome;
    },
  };
}
