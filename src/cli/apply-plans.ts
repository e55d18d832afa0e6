import { budgetOf, usedBytes } from '../archive/copies/space';
import { tidyVault } from '../archive/copies/upkeep';
import { jobOf, type Obstacle, obstaclesOf, type Outcome, type Plan } from '../model/plan';
import { applyRepairs } from '../repair/apply';
import { applyPendingFixes } from '../repair/pending/apply-pending';
import { hasPendingFixes } from '../repair/pending/records';
import { addPendingRepairs, repairOnQuit } from '../repair/pending/request';
import { onceEditorHasQuit } from '../storage/guards';
import { withWriteLock } from '../storage/lock';
import { throughDoor } from '../storage/write-door';
import { suggest } from './next-command';
import { printOutcome } from './plan-report';
import type { Session } from './session';

export interface Applied {
  readonly status: 'nothing-to-do' | 'pending' | 'applied';
  readonly outcomes: readonly Outcome[];
  readonly obstacles: readonly Obstacle[];
}

/** Applies plans that the user has agreed to: now, or with `--when-closed` once the editor has quit. */
export async function applyPlans(session: Session, plans: readonly Plan[]): Promise<Applied> {
  if (session.options['when-closed'] && session.editor.isRunning()) return applyLater(session, plans);
  const { scanner, editor, userData, terminal } = session;
  const jobs = plans.map(jobOf);
  // A fix whose helper was killed holds renames and copies of the database, so the new repair joins it.
  const outcomes = hasPendingFixes(userData)
    ? await addPendingRepairs(editor, jobs).then(() => applyPendingFixes(scanner))
    : await throughDoor(userData, 'repair', onceEditorHasQuit(editor), (door) => applyRepairs(scanner, door, jobs));

  terminal.say();
  for (const outcome of outcomes) printOutcome(session, outcome);
  if (outcomes.some(({ done }) => done.length > 0))
    suggest(session, 'These changes were read back from disk. To take them back', ['undo']);
  if (usedBytes(userData) > budgetOf(userData)) await withWriteLock(userData, () => tidyVault(userData));
  return { status: 'applied', outcomes, obstacles: outcomes.flatMap(obstaclesOf) };
}

async function applyLater({ editor, terminal }: Session, plans: readonly Plan[]): Promise<Applied> {
  const hopeless = plans.filter(({ obstacle }) => obstacle?.kind === 'failed');
  const waiting = plans.filter((plan) => !hopeless.includes(plan));
  if (waiting.length > 0) {
    await repairOnQuit(editor, waiting.map(jobOf));
    terminal.say('Nothing is changed yet. A helper is waiting, and does it once the editor has quit completely.');
  }
  return {
    status: waiting.length > 0 ? 'pending' : 'nothing-to-do',
    outcomes: [],
    obstacles: hopeless.flatMap(({ obstacle }) => obstacle ?? []),
  };
}
