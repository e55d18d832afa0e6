import { count } from '../../model/wording';
import { undoOnQuit, withPendingRepair } from '../../repair/pending/request';
import { applyUndo } from '../../repair/undo';
import { planUndo, type UndoItem } from '../../repair/undo-plan';
import { onceEditorHasQuit } from '../../storage/guards';
import { timeOfRun } from '../../storage/journal';
import { throughDoor } from '../../storage/write-door';
import { EXIT, type ExitCode, exitCodeOfObstacles } from '../exit-codes';
import { confirm, type Session } from '../session';
import type { Cell } from '../terminal';

export async function undoCommand(session: Session): Promise<ExitCode> {
  const { userData, terminal, names, editor, options } = session;
  const report = (status: string, undone: readonly UndoItem[], skipped: readonly UndoItem[]) => {
    const itemJson = ({ storeId, id, what, title }: UndoItem) => ({
      workspaceId: storeId,
      id,
      what,
      title: title && names.title(title),
    });
    terminal.json({ status, undone: undone.map(itemJson), skipped: skipped.map(itemJson) });
  };
  const plan = await planUndo(userData);
  if (!plan) {
    terminal.say('There is no repair to undo.');
    report('nothing-to-do', [], []);
    return EXIT.done;
  }

  const items = plan.steps.flatMap((step) => step.items);
  const skipped = plan.steps.flatMap((step) => step.skipped);
  terminal.say(`The repair of ${new Date(timeOfRun(plan.run)).toLocaleString()}:`);
  terminal.table(
    [...items.map((item) => rowOf(session, 'undo', item)), ...skipped.map((item) => rowOf(session, 'skip', item))],
    '  ',
  );
  const storeIds = [...new Set(plan.steps.map(({ step }) => step.storeId))];
  for (const id of editor.isRunning() ? withPendingRepair(userData, storeIds) : [])
    terminal.warn(`This cancels the repair that is pending for ${names.storeId({ id })}.`);
  if (options['dry-run']) {
    report('previewed', items, skipped);
    return EXIT.done;
  }

  if (editor.isServer) editor.assertClosed();
  await confirm(session, 'Take it back?');
  if (editor.isRunning()) {
    await undoOnQuit(editor, plan.run, storeIds);
    terminal.say('Nothing is undone yet. A helper is waiting, and does it once the editor has quit completely.');
    report('pending', [], skipped);
    return EXIT.done;
  }

  const outcome = await throughDoor(userData, 'undo', onceEditorHasQuit(editor), (door) =>
    applyUndo(door, { run: plan.run }),
  );
  const kept = outcome.skipped.length > 0 ? ` Skipped ${outcome.skipped.length}.` : '';
  terminal.say(`Took back ${count(outcome.undone.length, 'change')}.${kept}`);
  for (const { message } of outcome.obstacles) terminal.warn(names.message(message));
  report('applied', outcome.undone, outcome.skipped);
  return exitCodeOfObstacles(outcome.obstacles);
}

function rowOf({ names }: Session, verb: 'undo' | 'skip', { storeId, id, title, what }: UndoItem): Cell[] {
  const note = verb === 'skip' ? '  (changed since the repair, or now the only copy)' : '';
  return [
    { text: verb, colour: verb === 'undo' ? 'green' : 'yellow' },
    what,
    { text: names.storeId({ id: storeId }), colour: 'dim' },
    { text: id, colour: 'dim' },
    (title ? names.title(title) : '') + note,
  ];
}
