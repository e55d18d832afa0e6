import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';
import { type Chat, isHealable, stampOf } from '../../model/chat';
import type { ListChange } from '../../model/plan';
import { cycleThroughTabs, mayEmptyClosedChats, whyNoRelisting } from '../chat-editor/relist';
import { log } from '../log';
import type { Services } from '../services';
import { unsavedFiles } from '../unsaved-files';

/** How long the editor may go without listing one more chat before we stop expecting the rest. */
const INDEX_PATIENCE_MS = 5000;
const INDEX_POLL_MS = 100;
const REST_MS = 600;
const MAX_ROUNDS = 4;
const LISTED_AT_NEXT_SAVE = 'It is open in a pane, and VS Code lists it at its next save.';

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
    const handOver = { ids, openChatIds, unsavedFiles: unsavedFiles(), renames };
    const clearances = await engine.clearForHandOver(place.storeId, handOver);
    for (const { id, obstacle } of clearances) if (obstacle) reasons.set(id, obstacle.message);

    const ready = clearances.flatMap(({ chat, ready }) => (ready && chat && chat.state !== 'over-cap' ? [chat] : []));
    const cycled = await cycleThroughTabs(ready, token, onEach);
    for (const { id } of ready.slice(cycled.length)) reasons.set(id, 'You cancelled the repair.');
    wanted = await putBackEmptied(services, await onceSaved(services, cycled));
  }
  return reasons;
}

/** The chats as they are once the editor has saved them, which it does one after another and without a word. */
async function onceSaved({ list }: Services, cycled: readonly Chat[]): Promise<Chat[]> {
  const ids = new Set(cycled.map(({ id }) => id));
  const ours = () => list.chats.filter(({ id }) => ids.has(id));

  let [fewest, deadline] = [ids.size, performance.now() + INDEX_PATIENCE_MS];
  while (fewest > 0 && performance.now() < deadline) {
    await sleep(INDEX_POLL_MS);
    await list.refresh();
    const missing = ours().filter(({ state }) => state !== 'listed' && state !== 'damaged').length;
    if (missing < fewest) [fewest, deadline] = [missing, performance.now() + INDEX_PATIENCE_MS];
  }

  // The save that empties a chat is queued behind the one that lists it.
  const stamps = () => ours().map(stampOf).join();
  for (let before = ''; mayEmptyClosedChats() && before !== stamps(); await list.rescan()) {
    before = stamps();
    await sleep(REST_MS);
  }
  return ours();
}

/** Heals the chats that the editor has just spoilt, from the copies made before it got them, and returns their ids. */
async function putBackEmptied({ engine, tracker, list }: Services, chats: readonly Chat[]): Promise<string[]> {
  const heal = chats.filter(isHealable).map(({ id }) => id);
  if (heal.length === 0) return [];
  log.warn(`The editor emptied chats as their tabs closed. Putting back: ${heal.join(', ')}`);
  await engine.putBack(heal, await tracker.openChatIds());
  await list.refresh();
  return heal;
}
