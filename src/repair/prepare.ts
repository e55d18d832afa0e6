import type { Chat } from '../model/chat';
import type { Job, Plan } from '../model/plan';
import type { ScanOptions, StoreScanner } from '../sources/store-scanner';
import { resolveArrivals } from './bring/resolve';
import { examine } from './examine';
import { planRepair } from './plan';
import { planSettling } from './settle-edits';

export interface Request extends Job {
  /** Narrows a store that all projects share to the chats of some. */
  readonly includes?: (chat: Chat) => boolean;
}

/** Reads what these jobs concern, and plans each. Nothing is written. */
export async function planJobs(
  scanner: StoreScanner,
  jobs: readonly Request[],
  options?: ScanOptions,
): Promise<Plan[]> {
  const diagnoses = await examine(
    scanner,
    jobs.map(({ store }) => store),
    options,
  );
  const plans: Plan[] = [];
  for (const [n, { intent, includes }] of jobs.entries()) {
    const diagnosis = diagnoses[n]!;
    const arrivals = await resolveArrivals(scanner, diagnosis, intent.bring);
    const plan = planRepair({ ...diagnosis, chats: diagnosis.chats.filter(includes ?? Boolean) }, intent, arrivals);
    plans.push({ ...plan, changes: [...planSettling(plan.store, intent, plan.changes), ...plan.changes] });
  }
  return plans;
}
