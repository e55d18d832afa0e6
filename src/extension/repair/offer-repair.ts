import * as vscode from 'vscode';
import { explainState } from '../../model/chat';
import { changesIndex, type Failure, jobOf, leftAlone, type Plan } from '../../model/plan';
import { planNotes, tally } from '../../model/plan-words';
import { capitalized, count } from '../../model/wording';
import { whyNoRelisting } from '../chat-editor/relist';
import { runCommand } from '../commands/register';
import type { Wishes } from '../engine/repairs';
import { log } from '../log';
import { quoted, showInfo, showWarning } from '../messages';
import type { Services } from '../services';
import { type Option, previewPlans } from './preview';
import { type LiveResult, repairNow } from './repair-now';

const NO_DATABASE = 'This editor runs in a browser and has no database that a helper could repair.';
const NAMED_FAILURES = 3;

export function quitHint(): string {
  return process.platform === 'darwin'
    ? 'once you quit the app (closing its windows is not enough)'
    : 'once you close the editor’s last window';
}

const PENDING = `Nothing is repaired yet. A helper is waiting, and applies the repair ${quitHint()}.`;

const REPAIR_NOW: Option<'now'> = {
  value: 'now',
  label: '$(play) Repair now',
  detail: 'No restart. Chats flash by in a spare editor group.',
};
const REPAIR_ON_QUIT: Option<'quit'> = {
  value: 'quit',
  label: '$(clock) Repair on quit',
  detail: `A helper applies it ${quitHint()}.`,
};

/** Plans a repair of this window's chats, previews it, and applies it in the way that the user chooses. */
export async function offerRepair(services: Services, title: string, wishes: Wishes = {}): Promise<void> {
  const { engine, list, place } = services;
  await list.refresh();
  const everyPlan = await engine.plan(wishes);
  const plans = everyPlan.filter(({ changes }) => changes.length > 0);
  if (plans.length === 0) return sayNothingToDo(everyPlan, Boolean(wishes.imports));

  const changes = plans.flatMap((plan) => plan.changes);
  const canList = whyNoRelisting() === undefined && !plans.some((plan) => plan.rebuildsDatabase);
  const canDoNow = changes.some((change) => !changesIndex(change) || (change.kind === 'list' && canList));
  const options = [...(canDoNow ? [REPAIR_NOW] : []), ...(place.inBrowser ? [] : [REPAIR_ON_QUIT])];
  if (options.length === 0) {
    const why = changes.some(({ kind }) => kind === 'list')
      ? whyNoRelisting()
      : 'A running editor cannot be made to drop an index entry.';
    void showWarning(`Nothing was changed: there is no way here to ${tally(changes, 'todo')}. ${why} ${NO_DATABASE}`);
    return;
  }

  if ((await previewPlans<'now' | 'quit'>(title, everyPlan, options)) === 'now') return repairLive(services, plans);
  await repairOnQuit(services, plans);
  void showInfo(PENDING);
}

export async function offerRepairOfAll(services: Services): Promise<void> {
  if (services.place.inBrowser) return void showWarning(`${NO_DATABASE} Open each workspace and repair it there.`);
  const progress = { location: vscode.ProgressLocation.Notification, title: 'Checking every workspace' };
  const everyPlan = await vscode.window.withProgress(progress, () => services.engine.planEveryWorkspace());
  const plans = everyPlan.filter(({ changes }) => changes.length > 0);
  if (plans.length === 0) return sayNothingToDo(everyPlan, false);
  await previewPlans('Repair every workspace', everyPlan, [REPAIR_ON_QUIT]);
  await repairOnQuit(services, plans);
  void showInfo(PENDING);
}

async function repairOnQuit({ engine, list }: Services, plans: readonly Plan[]): Promise<void> {
  await engine.repairOnQuit(plans.map(jobOf));
  await list.refresh();
}

function sayNothingToDo(plans: readonly Plan[], wasBringing: boolean): void {
  const obstacle = plans.find((plan) => plan.obstacle)?.obstacle;
  if (obstacle) return void showWarning(`Nothing can be repaired now. ${obstacle.message}`);
  if (wasBringing) return void showInfo('There is nothing to bring: this window has all of those turns already.');
  const left = plans.flatMap(leftAlone);
  const [first] = left;
  const example =
    first &&
    `${count(left.length, 'chat is', 'chats are')} beyond repair, such as ${quoted(first.title)}. ${explainState(first)}`;
  const message = ['Nothing to repair.', example, ...plans.flatMap(planNotes)].filter(Boolean).join(' ');
  void showInfo(message, { 'Why is my chat missing?': () => runCommand('whyMissing') });
}

async function repairLive(services: Services, plans: readonly Plan[]): Promise<void> {
  const result = await repairNow(services, plans);
  log.info(`Repair ${result.run}: ${result.done.length} done, ${result.failed.length} not.`);
  for (const { change, obstacle } of result.failed) log.warn(`${change.kind} ${change.id}: ${obstacle.message}`);

  // Saving has made the editor drop invalid entries by itself, so what is left is what a new plan still finds.
  const asked = new Set(plans.flatMap(({ changes }) => changes.map(({ id }) => id)));
  const left = (await services.engine.replan(plans.map(jobOf))).filter(({ changes }) =>
    changes.some(({ kind, id }) => asked.has(id) || kind === 'mark'),
  );
  const isPending = left.length > 0 && !result.cancelled && !services.place.inBrowser;
  if (isPending) await repairOnQuit(services, left);
  reportLive(services, result, left, isPending);
  if (result.done.some(changesIndex) && (await services.engine.isIndexShared()))
    await outlastOtherWindow(services, plans);
}

async function outlastOtherWindow(services: Services, plans: readonly Plan[]): Promise<void> {
  const risk = 'Another window shares this list of chats, and can overwrite the repair.';
  if (services.place.inBrowser) return void showWarning(`${risk} If it does, close that window and repair again.`);
  await repairOnQuit(services, plans);
  void showInfo(`${risk} So a helper repeats it ${quitHint()}.`);
}

function reportLive(
  { place }: Services,
  { run, done, failed, cancelled }: LiveResult,
  left: readonly Plan[],
  isPending: boolean,
): void {
  // In a browser a chat stays listed, so its stale edits are better left settled.
  const canUndo = done.some(({ kind }) => !place.inBrowser || kind === 'heal' || kind === 'bring');
  const actions = canUndo ? { Undo: () => runCommand('undo', run) } : undefined;
  const achieved = done.length > 0 ? `${capitalized(tally(done, 'done'))}.` : 'Nothing was repaired.';
  const undone = left.flatMap(({ changes }) => changes);
  if (failed.length + undone.length === 0) return void showInfo(achieved, actions);
  if (cancelled) return void showInfo(`Cancelled. ${achieved}`, actions);

  const removals = undone.filter(({ kind }) => kind === 'unlist' || kind === 'mark');
  const problems = [
    ...failed.slice(0, NAMED_FAILURES).map(nameFailure),
    failed.length > NAMED_FAILURES && `${failed.length - NAMED_FAILURES} more are in the output channel.`,
  ];
  const rest = isPending
    ? `The rest is pending, and is applied ${quitHint()}.`
    : removals.length > 0 && `There is no way here to ${tally(removals, 'todo')}. ${NO_DATABASE}`;
  void showWarning([achieved, ...problems, rest].filter(Boolean).join(' '), actions);
}

function nameFailure({ change, obstacle }: Failure): string {
  return `${quoted(change.title)} is not repaired: ${obstacle.message}`;
}
