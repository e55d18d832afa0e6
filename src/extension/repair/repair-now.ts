import * as vscode from 'vscode';
import { type Change, type Failure, jobOf, type ListChange, type Plan, withoutUnsettled } from '../../model/plan';
import { isRoo } from '../../model/roo-flavours';
import type { Services } from '../services';
import { listLive } from './list-live';

/** What was done in the running editor. Every change in `done` was read back. */
export interface LiveResult {
  readonly run: string;
  readonly done: readonly Change[];
  readonly failed: readonly Failure[];
  readonly cancelled?: boolean;
}

/** Applies the changes that need no index: healed and copied files. */
export async function writeChatFiles(
  { engine, tracker, roo, list }: Services,
  plans: readonly Plan[],
): Promise<LiveResult> {
  const { run, outcomes } = await engine.repairFiles(plans.map(jobOf), await tracker.openChatIds());
  for (const { store, done } of outcomes) {
    if (isRoo(store.source)) await roo.connected.get(store.source)?.reread(done.map(({ id }) => id));
  }
  list.rescanSoon();
  const blocked = outcomes.flatMap(({ obstacle }, n) =>
    obstacle ? plans[n]!.changes.map((change) => ({ change, obstacle })) : [],
  );
  return {
    run,
    done: outcomes.flatMap(({ done }) => done),
    failed: [...outcomes.flatMap(({ failed }) => failed), ...blocked],
  };
}

/** Applies all that a running editor allows of these plans. */
export function repairNow(services: Services, plans: readonly Plan[]): Thenable<LiveResult> {
  const options = { location: vscode.ProgressLocation.Notification, title: 'Repairing chats', cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const files = await writeChatFiles(services, plans);
    // Planned again, from the files as they now are: what was brought has an entry to get, and a failed heal has none.
    const jobs = plans.map(jobOf).map(({ store, intent }) => ({ store, intent: { ...intent, heal: [] } }));
    const listings = (await services.engine.replan(jobs))
      .flatMap(({ changes }) => withoutUnsettled(changes, files.failed))
      .filter((change): change is ListChange => change.kind === 'list' && !change.entry.isEmpty);
    const report = () => progress.report({ increment: 100 / listings.length });
    const reasons = await listLive(services, listings, token, report);

    const { chats } = services.list;
    const titles = new Map(chats.filter(({ state }) => state === 'listed').map(({ id, title }) => [id, title]));
    const listed = listings.filter(({ id, title, reason }) =>
      reason === 'outdated' ? titles.get(id) === title : titles.has(id),
    );
    await services.engine.noteListed(files.run, listed);
    const failed = listings
      .filter((change) => !listed.includes(change))
      .map((change): Failure => ({
        change,
        obstacle: { kind: 'not-now', message: reasons.get(change.id) ?? 'VS Code did not list it.' },
      }));
    return {
      run: files.run,
      done: [...files.done, ...listed],
      failed: [...files.failed, ...failed],
      cancelled: token.isCancellationRequested,
    };
  });
}
