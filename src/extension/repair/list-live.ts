import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import { type Chat, isHealable, stampOf } from '../../model/chat';
import type { ListChange } from '../../model/plan';
import { cycleThroughTabs, mayEmptyClosedChats, whyNoRelisting } from '../chat-editor/relist';
import { log } from '../log';
import type { Services } from '../services';

/** How long the editor may go without listing one more chat before we stop expecting the rest. */
const INDEX_PATIENCE_MS = 5000;
const INDEX_POLL_MS = 100;
const REST_MS = 600;
const REST_PATIENCE_MS = 30_000;
const MAX_ROUNDS = 4;
const LISTED_AT_NEXT_SAVE = 'It is open in a pane, and VS Code lists it at its next save.';
const STILL_EMPTY = 'VS Code emptied its file. Choose “Restore from safety copy” on its row.';

/** Has the editor list these chats, and returns what stood in the way, by chat id. */
export async function listLive(
  services: Services,
  listings: readonly ListChange[],
  token: vscode.CancellationToken,
  onEach: () => void,
): Promise<Map<string, string>> {
  const { engine, tracker, place } = services;
  const impossible = whyNoRelisting();
  if (impossible) return new Map(listings.map(({ id }) => [id, impossible]));

  const reasons = new Map<string, string>();
  const renames = listings.map(({ id, title }) => ({ id, title }));
  let wanted = listings.map(({ id }) => id);
  for (let round = 0; round < MAX_ROUNDS && wanted.length > 0; round++) {
    // Opening a chat that has a tab would move that tab, and closing it would take it from the user.
    const openChatIds = await tracker.openChatIds();
    for (const id of openChatIds) reasons.set(id, LISTED_AT_NEXT_SAVE);
    const ids = wanted.filter((id) => !reasons.has(id));
    const clearances = await engine.clearForHandOver(place.storeId, { ids, openChatIds, isBrief: true, renames });
    for (const { id, obstacle } of clearances) if (obstacle) reasons.set(id, obstacle.message);

    const ready = clearances.flatMap(({ chat, ready }) => (ready && chat && chat.state !== 'over-cap' ? [chat] : []));
    try {
      const cycled = await services.list.holdingScans(() => cycleThroughTabs(ready, token, onEach));
      for (const { id } of ready.slice(cycled.length)) reasons.set(id, 'You cancelled the repair.');
      const own = new Set(cycled.map(({ id }) => id));
      await untilListed(services, own);
      if (mayEmptyClosedChats() || clearances.some(({ isShelved }) => isShelved)) await untilAtRest(services, own);
      wanted = await putBackEmptied(services, own);
      for (const { id, state } of services.list.chats)
        if (own.has(id) && state === 'damaged') reasons.set(id, STILL_EMPTY);
    } finally {
      await engine.unshelveEdits();
    }
  }
  return reasons;
}

/** The editor saves closed chats one after another, and announces none of it. */
async function untilListed({ list }: Services, ids: ReadonlySet<string>): Promise<void> {
  const isAwaited = ({ id, state }: Chat) => ids.has(id) && state !== 'listed' && state !== 'damaged';
  let [fewest, deadline] = [ids.size, performance.now() + INDEX_PATIENCE_MS];
  while (fewest > 0 && performance.now() < deadline) {
    await sleep(INDEX_POLL_MS);
    const missing = (await list.refresh()).chats.filter(isAwaited).length;
    if (missing < fewest) [fewest, deadline] = [missing, performance.now() + INDEX_PATIENCE_MS];
  }
}

/** The saves that do harm are queued behind those that list the chats. */
async function untilAtRest({ list }: Services, ids: ReadonlySet<string>): Promise<void> {
  const stamps = () => list.chats.flatMap((chat) => (ids.has(chat.id) ? stampOf(chat) : [])).join();
  const deadline = performance.now() + REST_PATIENCE_MS;
  for (let before = ''; before !== stamps() && performance.now() < deadline; await list.rescan()) {
    before = stamps();
    await sleep(REST_MS);
  }
}

/** Heals the chats that the editor has just spoilt, from the copies made before it got them, and returns their ids. */
async function putBackEmptied({ engine, tracker, list }: Services, ids: ReadonlySet<string>): Promise<string[]> {
  const heal = list.chats.filter((chat) => ids.has(chat.id) && isHealable(chat)).map(({ id }) => id);
  if (heal.length === 0) return [];
  log.warn(`The editor emptied chats as their tabs closed. Putting back: ${heal.join(', ')}`);
  await engine.putBack(heal, await tracker.openChatIds());
  await list.refresh();
  return heal;
}
