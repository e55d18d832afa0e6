import {
  defaultIntent,
  type Intent,
  type Job,
  jobOf,
  obstaclesOf,
  type Outcome,
  type Plan,
  tally,
} from '../../model/plan';
import { count } from '../../model/wording';
import { applyRepairs } from '../../repair/apply';
import { examine } from '../../repair/examine';
import { applyPendingFixes } from '../../repair/pending/apply-pending';
import { hasPendingFixes, readPendingFixes } from '../../repair/pending/records';
import { repairOnQuit } from '../../repair/pending/request';
import { planRepair } from '../../repair/plan';
import { onceEditorHasQuit } from '../../storage/guards';
import { throughDoor } from '../../storage/write-door';
import { type ExitCode, exitCodeOfObstacles } from '../exit-codes';
import { suggest } from '../next-command';
import type { Options } from '../options';
import { isWorthReporting, planJson, printOutcome, printPlan } from '../plan-report';
import { selectStores } from '../select';
import { confirm, refuseWhileRunning, type Session } from '../session';

type Status = 'previewed' | 'nothing-to-do' | 'pending' | 'applied';

export async function repairCommand(session: Session): Promise<ExitCode> {
  const { terminal, options } = session;
  const everyPlan = await makePlans(session);
  const plans = everyPlan.filter(isWorthReporting);
  const actionable = plans.filter((plan) => plan.changes.length > 0 || plan.obstacle);
  const finish = (status: Status, outcomes: readonly Outcome[] = [], obstacles = outcomes.flatMap(obstaclesOf)) => {
    const outcomeOf = (plan: Plan) => outcomes.find(({ store }) => store.id === plan.store.id);
    terminal.json({ status, workspaces: plans.map((plan) => planJson(session, plan, outcomeOf(plan))) });
    return exitCodeOfObstacles(obstacles);
  };

  for (const plan of plans) printPlan(session, plan);
  printSummary(session, everyPlan);
  if (actionable.length === 0) return finish('nothing-to-do');
  if (!options.apply || options['dry-run']) {
    suggestApplying(session, actionable);
    return finish('previewed');
  }

  refuseWhileRunning(session);
  await confirm(session, 'Apply these changes?');
  if (!options['when-closed'] || !session.editor.isRunning())
    return finish('applied', await applyNow(session, actionable.map(jobOf)));

  const hopeless = actionable.filter(({ obstacle }) => obstacle?.kind === 'failed');
  const waiting = actionable.filter((plan) => !hopeless.includes(plan));
  if (waiting.length > 0) {
    await repairOnQuit(session.editor, waiting.map(jobOf));
    terminal.say(
      'Nothing is repaired yet. A helper is waiting, and applies the repair once the editor has quit completely.',
    );
  }
  return finish(
    waiting.length > 0 ? 'pending' : 'nothing-to-do',
    [],
    hopeless.flatMap(({ obstacle }) => obstacle ?? []),
  );
}

export async function makePlans(session: Session): Promise<Plan[]> {
  const { scanner, terminal, operands, options } = session;
  const diagnoses = await examine(scanner, selectStores(session, operands[0]), { progress: terminal.progress });
  return diagnoses.map((diagnosis) => planRepair(diagnosis, intentOf(options, diagnosis.store.id)));
}

function intentOf(options: Options, storeId: string): Intent {
  return {
    ...defaultIntent(storeId),
    removeOrphans: options['remove-orphans'] ? 'all' : [],
    removeEmpty: options['remove-empty'] ? 'all' : [],
  };
}

function printSummary({ terminal, names, userData }: Session, plans: readonly Plan[]): void {
  const changes = plans.flatMap((plan) => plan.changes);
  const chats = plans.flatMap((plan) => plan.chats).filter(({ state }) => state !== 'empty');
  const overCap = chats.filter(({ state }) => state === 'over-cap').length;
  const verdict =
    changes.length > 0
      ? `To do: ${tally(changes, 'todo')}.`
      : plans.some(isWorthReporting)
        ? 'Nothing can be repaired now.'
        : 'Nothing to repair.';
  const capped = overCap > 0 ? ` (${overCap} over the cap)` : '';
  terminal.say(`Checked ${count(chats.length, 'chat')}${capped} in ${names.message(userData)}. ${verdict}`);
  for (const { storeId, failure = 'It is applied once the editor has quit.' } of readPendingFixes(userData)) {
    terminal.say({
      text: `A fix is pending for ${names.storeId({ id: storeId })}. ${names.message(failure)}`,
      colour: 'yellow',
    });
  }
}

function suggestApplying(session: Session, plans: readonly Plan[]): void {
  const { options, operands, editor, names } = session;
  if (editor.isServer || plans.every(({ obstacle }) => obstacle?.kind === 'failed')) return;
  const flags = (['remove-orphans', 'remove-empty'] as const)
    .filter((name) => options[name])
    .map((name) => `--${name}`);
  const words = [...operands.map((operand) => names.place(operand) ?? 'WORKSPACE'), ...flags, '--apply'];
  if (editor.isRunning())
    suggest(session, 'Nothing was changed. To repair once the editor quits', [...words, '--when-closed']);
  else suggest(session, 'Nothing was changed. To repair', words);
}

async function applyNow(session: Session, jobs: readonly Job[]): Promise<Outcome[]> {
  const { scanner, editor, userData, terminal } = session;
  // A fix whose helper was killed was approved earlier, and holds copies of the database that may be needed.
  const overdue = hasPendingFixes(userData) ? await applyPendingFixes(scanner) : [];
  const fresh = await throughDoor(userData, 'repair', onceEditorHasQuit(editor), (door) =>
    applyRepairs(scanner, door, jobs),
  );
  const doneEarlier = (outcome: Outcome) => overdue.find(({ store }) => store.id === outcome.store.id)?.done ?? [];
  const outcomes = fresh.map((outcome) => ({ ...outcome, done: [...doneEarlier(outcome), ...outcome.done] }));

  terminal.say();
  for (const outcome of outcomes) printOutcome(session, outcome);
  if (outcomes.some(({ done }) => done.length > 0))
    suggest(session, 'These changes were read back from disk. To take them back', ['undo']);
  return outcomes;
}
