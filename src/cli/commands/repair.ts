import type { Plan } from '../../model/plan';
import { tally } from '../../model/plan-words';
import { count } from '../../model/wording';
import { readPendingFixes } from '../../repair/pending/records';
import { findMerges, originsIn } from '../../repair/projects/merge';
import { type Applied, applyPlans } from '../apply-plans';
import { type ExitCode, exitCodeOfObstacles } from '../exit-codes';
import { suggest } from '../next-command';
import { isActionable, isWorthReporting, planJson, printPlan } from '../plan-report';
import { type CliPlan, makePlans } from '../repair-requests';
import { confirm, refuseWhileRunning, type Session } from '../session';

const FLAGS = ['merge', 'recover-orphans', 'remove-orphans', 'remove-empty'] as const;

export async function repairCommand(session: Session): Promise<ExitCode> {
  const { terminal, options } = session;
  const everyPlan = await makePlans(session);
  const plans = everyPlan.filter(isWorthReporting);
  const actionable = plans.filter(isActionable);
  const finish = (
    status: Applied['status'] | 'previewed',
    { outcomes = [], obstacles = [] }: Partial<Applied> = {},
  ) => {
    const outcomeOf = (plan: Plan) => outcomes.find(({ store }) => store.id === plan.store.id);
    if (options.json)
      terminal.json({ status, workspaces: plans.map((plan) => planJson(session, plan, outcomeOf(plan))) });
    return exitCodeOfObstacles(obstacles);
  };

  for (const plan of plans) printPlan(session, plan);
  printSummary(session, everyPlan);
  if (actionable.length === 0 || !options.apply || options['dry-run']) {
    suggestOtherCures(session, everyPlan);
    if (actionable.length > 0) suggestApplying(session, actionable);
    return finish(actionable.length > 0 ? 'previewed' : 'nothing-to-do');
  }
  refuseWhileRunning(session);
  await confirm(session, 'Apply these changes?');
  const applied = await applyPlans(session, actionable);
  return finish(applied.status, applied);
}

function printSummary({ terminal, names, userData }: Session, plans: readonly Plan[]): void {
  const changes = plans.flatMap((plan) => plan.changes);
  const chats = plans.flatMap((plan) => plan.chats).filter(({ state }) => state !== 'empty' && state !== 'deleted');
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

function suggestOtherCures(session: Session, plans: readonly CliPlan[]): void {
  const { options, userData, operands } = session;
  if (options.json || operands.length > 0) return;
  if (!options['recover-orphans'] && plans.some(({ homes }) => homes.size > 0))
    suggest(session, 'To fetch orphaned chats from where their files are', ['--recover-orphans']);
  if (options.merge) return;
  const idsIn = (storeId: string) =>
    new Set(plans.find(({ store }) => store.id === storeId)?.chats.map(({ id }) => id));
  const split = findMerges(
    userData,
    plans.filter(({ obstacle }) => !obstacle).map(({ store }) => store),
  ).filter(({ target, sources }) => {
    const present = idsIn(target.id);
    return sources.flatMap(originsIn).some(({ chatId }) => !present.has(chatId));
  });
  if (split.length > 0)
    suggest(
      session,
      `${count(split.length, 'project has', 'projects have')} chats in a storage folder that VS Code no longer opens`,
      ['--merge'],
    );
}

function suggestApplying(session: Session, plans: readonly Plan[]): void {
  const { options, operands, editor, names } = session;
  if (editor.isServer || plans.every(({ obstacle }) => obstacle?.kind === 'failed')) return;
  const workspace = (given: string) => names.place(given) ?? 'WORKSPACE';
  const words = [
    ...operands.map(workspace),
    ...FLAGS.filter((name) => options[name]).map((name) => `--${name}`),
    ...(options.adopt === undefined ? [] : ['--adopt', workspace(options.adopt)]),
    '--apply',
  ];
  if (editor.isRunning())
    suggest(session, 'Nothing was changed. To repair once the editor quits', [...words, '--when-closed']);
  else suggest(session, 'Nothing was changed. To repair', words);
}
