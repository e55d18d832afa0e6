import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { type Change, type Failure, jobOf, type ListChange, type Plan } from '../../model/plan';
import { isRoo } from '../../model/roo-flavours';
import { cycleThroughTabs, whyNoRelisting } from '../chat-editor/relist';
import type { Services } from '../services';
import { unsavedFiles } from '../unsaved-files';

/** How long the editor may go without listing one more chat before we stop expecting the rest. */
const INDEX_PATIENCE_MS = 5000;
const INDEX_POLL_MS = 100;
const LISTED_AT_NEXT_SAVE = 'It is open in a pane, and VS Code lists it at its next save.';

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
      .flatMap(({ changes }) => changes)
      .filter((change): change is ListChange => change.kind === 'list' && !change.entry.isEmpty);
    const report = () => progress.report({ increment: 100 / listings.length });
    const reasons = await relist(services, listings, token, report);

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

/** Has the editor list these chats, and returns what stood in the way, by chat id. */
async function relist(
  services: Services,
  listings: readonly ListChange[],
  token: vscode.CancellationToken,
  onEach: () => void,
): Promise<Map<string, string>> {
  const { engine, tracker, place } = services;
  const impossible = whyNoRelisting();
  if (impossible || listings.length === 0) return new Map(listings.map(({ id }) => [id, impossible ?? '']));

  // Opening a chat that has a tab would move that tab, and closing it would take it from the user.
  const openIds = await tracker.openChatIds();
  const reasons = new Map(openIds.map((id) => [id, LISTED_AT_NEXT_SAVE]));
  const ids = listings.map(({ id }) => id).filter((id) => !reasons.has(id));
  const renames = listings.map(({ id, title }) => ({ id, title }));
  const clearances = await engine.clearForHandOver(place.storeId, {
    ids,
    openChatIds: openIds,
    unsavedFiles: unsavedFiles(),
    renames,
  });
  for (const { id, obstacle } of clearances) if (obstacle) reasons.set(id, obstacle.message);

  const ready = clearances.flatMap(({ chat, ready }) => (ready && chat && chat.state !== 'over-cap' ? [chat] : []));
  const cycled = await cycleThroughTabs(ready, token, onEach);
  for (const { id } of ready.slice(cycled.length)) reasons.set(id, 'You cancelled the repair.');
  await untilListed(services, new Set(cycled.map(({ id }) => id)));
  return reasons;
}

/** The editor saves closed chats one after another, and announces none of it. */
async function untilListed({ list }: Services, ids: ReadonlySet<string>): Promise<void> {
  let [fewest, deadline] = [ids.size, performance.now() + INDEX_PATIENCE_MS];
  while (fewest > 0 && performance.now() < deadline) {
    await sleep(INDEX_POLL_MS);
    const missing = (await list.refresh()).chats.filter(({ id, state }) => ids.has(id) && state !== 'listed').length;
    if (missing < fewest) [fewest, deadline] = [missing, performance.now() + INDEX_PATIENCE_MS];
  }
}
