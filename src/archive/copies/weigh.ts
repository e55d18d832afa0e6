import path from 'node:path';
import { type Chat, newestFirst, stampOf } from '../../model/chat';
import { canHeal } from '../../model/damage';
import { SOURCE_NAMES, type Store } from '../../model/store';
import { asFields } from '../../model/values';
import type { Readable } from '../../sources/source';
import { findStores, SOURCES } from '../../sources/sources';
import { vscodeStore } from '../../sources/vscode/stores';
import { withFiles } from '../../storage/files';
import {
  bestVersion,
  type Copy,
  idsWithCopies,
  readableVersion,
  readCopies,
  readCopy,
  storesWithCopies,
  type Version,
  writeCopy,
} from './records';

const refilled = new Map<string, { readonly stamp: string; readonly chat: Chat }>();

/** Every store, also those of which only our copies are left. */
export function findStoresAndRemains(userData: string): Store[] {
  const stores = findStores(userData);
  const vanished = storesWithCopies(userData).filter((id) => !stores.some((store) => store.id === id));
  return [
    ...stores,
    ...vanished.flatMap((id) =>
      readCopies(userData, id)
        .slice(0, 1)
        .map((copy) => storeOf(userData, copy)),
    ),
  ];
}

export function storeOf(userData: string, { source, storeId, folder, project }: Copy): Store {
  if (source === 'vscode') return vscodeStore(userData, storeId, project);
  return { id: storeId, source, name: SOURCE_NAMES[source], folder: path.resolve(userData, folder) };
}

/** The copy that can fill the gaps of a damaged chat, if there is one. */
export function earlierVersionOf(userData: string, chat: Pick<Chat, 'id' | 'workspaceId'>): Readable | undefined {
  const copy = readCopy(userData, chat.workspaceId, chat.id);
  const version =
    copy && [copy.latest, ...copy.earlier].filter(({ damaged }) => !damaged).sort((a, b) => b.turns - a.turns)[0];
  return copy && version && readableVersion(userData, copy, version);
}

/** A store's chats in the light of our copies: what healing can take from them, and which chats were deleted. */
export function weighAgainstCopies(userData: string, store: Store, chats: readonly Chat[]): readonly Chat[] {
  const copied = new Set(idsWithCopies(userData, store.id));
  if (copied.size === 0) return chats;
  const weighed = chats.map((chat) => {
    const isSound = chat.turns > 0 && chat.damage.length === 0;
    const isInOrder = chat.beingWritten || (isSound && chat.state === 'listed');
    const copy = copied.delete(chat.id) && !isInOrder ? readCopy(userData, store.id, chat.id) : undefined;
    if (!copy || bestVersion(copy).turns === 0) return chat;
    if (isSound) return withKeptRename(chat, copy.latest);
    return chat.files.length === 0
      ? { ...chat, state: 'orphaned' as const, copy: offerOf(copy) }
      : refill(userData, chat, copy);
  });
  const deleted = [...copied].flatMap((id) => readCopy(userData, store.id, id) ?? []).map(deletedChat);
  return [...weighed, ...deleted].sort(newestFirst);
}

/** A rename that only the index knew goes with its entry. It still holds if the chat has not changed since the copy. */
function withKeptRename(chat: Chat, { title, entry, files }: Version): Chat {
  const isLost = !chat.renamed && title !== chat.title && asFields(entry).title === title;
  return isLost && stampOf({ files }) === stampOf(chat) ? { ...chat, title, renamed: true } : chat;
}

/** Marks a sound chat of which an earlier copy has turns that the chat has lost. */
export function withEarlierCopy(userData: string, chat: Chat): Chat {
  const copy = chat.copy ? undefined : readCopy(userData, chat.workspaceId, chat.id);
  const version = copy?.earlier.find(({ restored }) => !restored);
  return version ? { ...chat, copy: { takenAt: version.takenAt, turns: version.turns } } : chat;
}

function offerOf(copy: Copy): Chat['copy'] {
  const { takenAt, turns } = bestVersion(copy);
  return { takenAt, turns };
}

function deletedChat(copy: Copy): Chat {
  const { title, lastMessageDate, mark } = bestVersion(copy);
  return {
    id: copy.id,
    source: copy.source,
    workspaceId: copy.storeId,
    files: [],
    title,
    lastMessageDate,
    turns: 0,
    damage: [],
    state: 'deleted',
    renamed: false,
    archived: mark?.archived === true,
    projectFolder: copy.source === 'vscode' ? undefined : copy.project,
    copy: offerOf(copy),
  };
}

function refill(userData: string, chat: Chat, copy: Copy): Chat {
  const earlier = earlierVersionOf(userData, chat);
  const damage = chat.damage.length > 0 ? chat.damage : (['wiped'] as const);
  if (!earlier || !canHeal(damage))
    return bestVersion(copy).turns > chat.turns ? { ...chat, copy: offerOf(copy) } : chat;
  const stamp = [stampOf(chat), stampOf(earlier.chat), chat.title, chat.state].join();
  const key = `${chat.workspaceId}/${chat.id}`;
  if (refilled.get(key)?.stamp !== stamp) refilled.set(key, { stamp, chat: checkWith(chat, earlier, copy) });
  return refilled.get(key)!.chat;
}

function checkWith(chat: Chat, earlier: Readable, copy: Copy): Chat {
  try {
    const found = withFiles((open) => SOURCES[chat.source].check(chat, open, earlier));
    // The log shows that the user undid every turn.
    if (found.turns === 0) return chat;
    const damage = chat.damage.length > 0 ? chat.damage : (['wiped'] as const);
    const title = chat.renamed ? chat.title : bestVersion(copy).title;
    const state = chat.state === 'empty' ? 'damaged' : chat.state;
    return {
      ...chat,
      ...found,
      ownTurns: chat.turns,
      title,
      damage,
      state,
      copy: state === 'damaged' ? offerOf(copy) : undefined,
    };
  } catch {
    // A copy that cannot be read adds nothing, and the chat can still be healed from its own bytes.
    return chat;
  }
}

export function noteRestored(userData: string, storeId: string, id: string): void {
  const copy = readCopy(userData, storeId, id);
  if (copy?.earlier.some(({ restored }) => !restored))
    writeCopy(userData, { ...copy, earlier: copy.earlier.map((version) => ({ ...version, restored: true })) });
}
