import { type Copy, readableVersion, readCopy, type Version } from '../../archive/copies/records';
import { type Chat, isHealable } from '../../model/chat';
import { minorVersionOf } from '../../model/editor-version';
import { groupBy } from '../../model/group-by';
import type { Origin } from '../../model/origin';
import { asFields } from '../../model/values';
import { StoreScanner } from '../../sources/store-scanner';
import { vscodeStore } from '../../sources/vscode/stores';
import { readEditorRecord } from '../../storage/editor-record';
import { EditorWatch } from '../../storage/editor-watch';
import { pauseIfDue } from '../../storage/pause';
import type { Diagnosis } from '../diagnose';
import { examineOne } from '../examine';
import type { Arrival } from './arrival';
import { readBrought } from './brought-record';
import { ChatArrivals, type History, type Incoming, NO_HISTORY } from './chat-arrivals';
import { attachTask, restoreTask } from './task-arrivals';
import { transcriptArrival } from './transcript-arrival';

const READS_LOGS_SINCE = 109;

type FromStore = Extract<Origin, { from: 'store' }>;

/** A scanner for another edition's folder, in which we leave nothing behind. */
export function scannerFor(own: StoreScanner, userData = own.userData): StoreScanner {
  return userData === own.userData ? own : new StoreScanner(new EditorWatch(userData), { keepsCache: false });
}

export function canBeBrought(chat: Chat): boolean {
  return (
    chat.files.length > 0 && chat.turns > 0 && !chat.beingWritten && (chat.damage.length === 0 || isHealable(chat))
  );
}

/** Reads what each origin holds now, and weighs it against the store that it is to enter. */
export async function resolveArrivals(
  scanner: StoreScanner,
  target: Diagnosis,
  origins: readonly Origin[],
): Promise<Arrival[]> {
  if (origins.length === 0 || target.obstacle || target.indexObstacle) return [];
  const { userData } = scanner;
  const { store } = target;
  const byId = new Map(target.chats.map((chat) => [chat.id, chat]));
  const editorVersion = readEditorRecord(userData)?.editorVersion;
  const chats = new ChatArrivals(
    store,
    target.chats,
    !editorVersion || minorVersionOf(editorVersion) >= READS_LOGS_SINCE,
  );
  const others: (Arrival | undefined)[] = [];

  for (const origin of origins) {
    const copy = origin.from === 'copy' ? readCopy(userData, origin.storeId, origin.chatId) : undefined;
    if (origin.from === 'project') others.push(attachTask(userData, origin, byId.get(origin.chatId)));
    else if (origin.from === 'transcript')
      others.push(transcriptArrival(store, origin.chatId, byId.get(origin.chatId)));
    else if (copy?.source === 'vscode')
      for (const version of [copy.latest, ...copy.earlier].filter(({ turns }) => turns > 0))
        chats.add(incomingCopy(userData, origin, copy, version), NO_HISTORY);
    else if (copy) others.push(restoreTask(userData, store, origin, copy, byId));
  }

  const brought = readBrought(userData, store.id);
  const history: History = {
    wasBrought: (id) => brought.ids.has(id),
    wasDeleted: (id) => brought.ids.has(id) || (byId.get(id)?.state === 'deleted' && !brought.takenBack.has(id)),
  };
  const fromStores = origins.filter((origin) => origin.from === 'store');
  for (const group of groupBy(fromStores, (origin) => `${origin.userData}\n${origin.storeId}`).values()) {
    for (const incoming of await incomingFromStore(scanner, group)) {
      chats.add(incoming, incoming.byName ? NO_HISTORY : history);
      await pauseIfDue();
    }
  }
  return [...chats.all, ...others.filter((arrival) => arrival !== undefined)];
}

async function incomingFromStore(
  own: StoreScanner,
  origins: readonly FromStore[],
): Promise<(Incoming & { byName: boolean })[]> {
  const { userData = own.userData, storeId } = origins[0]!;
  const { store, chats, index } = await examineOne(scannerFor(own, userData), vscodeStore(userData, storeId));
  const byId = new Map(chats.filter(canBeBrought).map((chat) => [chat.id, chat]));
  return origins.flatMap((origin) => {
    const chat = byId.get(origin.chatId);
    if (!chat) return [];
    const { title, renamed, turns, lastMessageDate, entryFacts } = chat;
    const facts = {
      title,
      renamed,
      turns,
      lastMessageDate,
      entryFacts,
      isSound: chat.damage.length === 0,
      mark: index.marks.get(chat.id),
    };
    return { ...facts, origin, store, byName: origin.byName, bytes: (open) => ({ chat, open }) };
  });
}

function incomingCopy(userData: string, origin: Origin, copy: Copy, version: Version): Incoming {
  const { turns, lastMessageDate, damaged, mark } = version;
  return {
    origin,
    turns,
    lastMessageDate,
    title: version.title,
    renamed: asFields(version.entry).title === version.title,
    isSound: !damaged,
    mark,
    bytes: () => readableVersion(userData, copy, version),
  };
}
