import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { leftAlone, type Plan } from '../../model/plan';
import { FolderWatcher } from '../../storage/folder-watcher';
import { workspaceStorage } from '../../storage/user-data';
import { applyPlans } from '../apply-plans';
import type { ExitCode } from '../exit-codes';
import { isWorthReporting, planJson, printPlan } from '../plan-report';
import { makePlans } from '../repair-requests';
import { confirm, type Session } from '../session';

/** Lets a burst of writes end, and gives VS Code time to index a chat that it has just written. */
const SETTLE_MS = 1000;

function problemsIn(plan: Plan): string[] {
  const problems = [
    ...plan.changes.map(({ kind, id }) => `${kind} ${id}`),
    ...leftAlone(plan).map(({ state, id }) => `${state} ${id}`),
  ];
  return [...problems, ...(plan.obstacle ? [plan.obstacle.message] : [])].map(
    (problem) => `${plan.store.id} ${problem}`,
  );
}

/** Reports each problem once, as it appears. With `--apply` it repairs, at once or after the editor has quit. */
export async function watchCommand(base: Session): Promise<ExitCode> {
  const session = { ...base, options: { ...base.options, 'when-closed': true } };
  const { terminal, options, userData, editor, names } = session;
  const applies = Boolean(options.apply && !options['dry-run']);
  if (applies && editor.isServer) editor.assertClosed();
  if (applies) await confirm(session, 'Repair problems as they appear, without asking each time?');
  terminal.say(`Watching ${names.message(userData)}. Press Ctrl+C to stop.`);

  let wake = () => {};
  const watcher = new FolderWatcher(() => wake(), { persistent: true });
  let reported = new Set<string>();
  let suspected: Set<string> | undefined;
  for (;;) {
    const changed = new Promise<void>((resolve) => (wake = resolve));
    const plans = await makePlans(session);
    const folders = plans.flatMap(({ store }) =>
      store.database ? [store.folder, path.dirname(store.database)] : [store.folder],
    );
    const isWatchingMore = watcher.watch([workspaceStorage(userData), ...folders]);

    // After the first look, a problem counts once it has been seen twice.
    const problems = new Set(plans.flatMap(problemsIn));
    const isNews = (problem: string) => !reported.has(problem) && (suspected?.has(problem) ?? true);
    const news = plans.filter((plan) => isWorthReporting(plan) && problemsIn(plan).some(isNews));
    for (const plan of news) printPlan(session, plan);
    const repairable = news.filter(({ changes }) => changes.length > 0);
    const applied = applies && repairable.length > 0 ? await applyPlans(session, repairable) : undefined;
    for (const plan of news) {
      const outcome = applied?.outcomes.find(({ store }) => store.id === plan.store.id);
      terminal.jsonLine({ status: applied?.status ?? 'previewed', ...planJson(session, plan, outcome) });
    }
    terminal.flush();

    reported = new Set([...[...reported].filter((problem) => problems.has(problem)), ...news.flatMap(problemsIn)]);
    suspected = problems;
    const isUnsure =
      isWatchingMore ||
      problems.size > reported.size ||
      plans.some(({ chats }) => chats.some((chat) => chat.beingWritten));
    if (!isUnsure) await changed;
    await sleep(SETTLE_MS);
  }
}
