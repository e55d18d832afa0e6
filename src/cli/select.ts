import fs from 'node:fs';
import path from 'node:path';
import { findStoresAndRemains } from '../archive/copies/weigh';
import { type Chat, isReadable } from '../model/chat';
import { belongsTo, pathKey, pathOfUri } from '../model/project';
import type { Store } from '../model/store';
import type { Diagnosis } from '../repair/diagnose';
import { examine } from '../repair/examine';
import { foldersOf } from '../repair/projects/evidence';
import { unlessMissing } from '../storage/files';
import type { Session } from './session';

const NAMED_MATCHES = 5;

/** What the user named: some stores, and of the stores that all projects share, the chats of their projects. */
export interface Selection {
  readonly all: readonly Store[];
  readonly named: readonly Store[];
  readonly stores: readonly Store[];
  readonly includes: (chat: Chat) => boolean;
}

/** The items whose id is this one or, failing that, the one id that starts with it. */
function byId<T extends { readonly id: string }>(items: readonly T[], given: string, noun: string): T[] {
  const prefix = given.toLowerCase();
  const exact = items.filter(({ id }) => id.toLowerCase() === prefix);
  const matches =
    exact.length > 0 ? exact : items.filter(({ id }) => prefix !== '' && id.toLowerCase().startsWith(prefix));
  const ids = [...new Set(matches.map(({ id }) => id))];
  if (ids.length <= 1) return matches;
  throw new Error(
    `More than one ${noun} starts with '${given}': ${ids.slice(0, NAMED_MATCHES).join(', ')}${ids.length > NAMED_MATCHES ? ', …' : ''}`,
  );
}

/** The stores that a storage id, the start of one, or a project's folder or workspace file stands for. */
export function storesNamed({ userData }: Session, all: readonly Store[], given: string): Store[] {
  const resolved = path.resolve(given);
  const places = [resolved, unlessMissing(() => fs.realpathSync(resolved)) ?? resolved].map(pathKey);
  const isThere = (store: Store) => {
    const folders =
      store.project === undefined ? foldersOf(userData, store) : [pathOfUri(store.project) ?? store.project];
    return folders.length === 1 && places.includes(pathKey(folders[0]!));
  };
  // A folder named "abc" must not be taken for the start of some other workspace's id.
  const atPlace = all.filter((store) => store.source === 'vscode' && isThere(store));
  return atPlace.length > 0 ? atPlace : byId(all, given, 'workspace');
}

export function select(session: Session, given: string | undefined): Selection {
  const all = findStoresAndRemains(session.userData);
  if (given === undefined) return { all, named: all, stores: all, includes: () => true };
  const named = storesNamed(session, all, given);
  const isFolder = named.length === 0 && fs.existsSync(given);
  if (named.length === 0 && !isFolder) throw unknownWorkspace(session, given);

  const folders = isFolder ? [path.resolve(given)] : named.flatMap((store) => foldersOf(session.userData, store));
  const shared = folders.length > 0 ? all.filter((store) => store.source !== 'vscode' && !named.includes(store)) : [];
  if (named.length + shared.length === 0) throw unknownWorkspace(session, given);
  const isNamed = (chat: Chat) => named.some(({ id }) => id === chat.workspaceId);
  return {
    all,
    named,
    stores: [...named, ...shared],
    includes: (chat) => isNamed(chat) || (chat.projectFolder !== undefined && belongsTo(chat, folders)),
  };
}

export function unknownWorkspace({ names }: Session, given: string): Error {
  const shown = /^-?[\da-f]+$/i.test(given) ? given : (names.place(given) ?? 'of that name');
  return new Error(
    `There is no workspace '${shown}'. See them all with: chat-rescue --list --show-all\nFor the commands: chat-rescue --help`,
  );
}

/** The selected stores as they are now, each with its selected chats. */
export async function examineSelection(session: Session, given?: string): Promise<Diagnosis[]> {
  const { stores, includes } = select(session, given);
  const diagnoses = await examine(session.scanner, stores, { progress: session.terminal.progress });
  return diagnoses.map((diagnosis) => ({ ...diagnosis, chats: diagnosis.chats.filter(includes) }));
}

/** The chat with this id, once for each store that has it, the fullest first. */
export function chatsNamed(chats: readonly Chat[], given: string): [Chat, ...Chat[]] {
  const turnsOf = (chat: Chat) => Math.max(chat.turns, chat.copy?.turns ?? 0);
  const [first, ...others] = byId(chats, given, 'chat').sort(
    (a, b) => Number(isReadable(b)) - Number(isReadable(a)) || turnsOf(b) - turnsOf(a),
  );
  if (!first) throw new Error(`There is no chat '${given}'. See them all with: chat-rescue sessions --show-all`);
  return [first, ...others];
}
