import { groupBy } from '../../model/group-by';
import type { Origin } from '../../model/origin';
import { pathOfUri, projectKey } from '../../model/project';
import type { Store } from '../../model/store';
import { listSessions } from '../../sources/vscode/session-files';
import { vscodeStore } from '../../sources/vscode/stores';
import { describeFile } from '../../storage/files';
import type { Diagnosis } from '../diagnose';
import { storageIdOf } from './storage-id';

/** The storage folders of one project: the one that VS Code uses, and those that nothing opens any more. */
export interface Merge {
  readonly target: Store;
  readonly sources: readonly Store[];
}

export function findMerges(userData: string, stores: readonly Store[]): Merge[] {
  const withProject = stores.filter(({ source, project }) => source === 'vscode' && project !== undefined);
  return Array.from(groupBy(withProject, ({ project }) => projectKey(project!)).values(), (group) => {
    const target = storeInUse(userData, group);
    return { target, sources: group.filter(({ id }) => id !== target.id) };
  }).filter(({ sources }) => sources.length > 0);
}

/** File times mislead, so they decide only where the id cannot be computed. */
export function storeInUse(userData: string, group: readonly Store[]): Store {
  const existing = group.find(({ id, project }) => id === storageIdOf(project!));
  if (existing) return existing;
  const [newest] = group.toSorted((a, b) => lastUsed(b) - lastUsed(a));
  const project = newest!.project!;
  // The folder was cloned again and has not been opened since, so its storage is still to be made.
  const id = pathOfUri(project) === undefined ? undefined : storageIdOf(project);
  return id === undefined ? newest! : vscodeStore(userData, id, project);
}

function lastUsed({ database }: Store): number {
  return describeFile(database ?? '')?.modified ?? 0;
}

/** Every chat file of a store, as something to bring over. */
export function originsIn(store: Store): Origin[] {
  return listSessions(store).map(({ id }) => ({ from: 'store', storeId: store.id, chatId: id, byName: false }));
}

/** For each orphaned entry of a store, the other stores that have its file. */
export function findOrphanHomes(
  { store, chats }: Pick<Diagnosis, 'store' | 'chats'>,
  idsByStore: () => ReadonlyMap<Store, ReadonlySet<string>>,
): Map<string, Store[]> {
  const orphans = chats.filter(({ state }) => state === 'orphaned');
  const others = orphans.length > 0 ? [...idsByStore()].filter(([other]) => other.id !== store.id) : [];
  const homes = orphans.map(({ id }) => [id, others.filter(([, ids]) => ids.has(id)).map(([other]) => other)] as const);
  return new Map(homes.filter(([, stores]) => stores.length > 0));
}

/** The ids of each store's chat files, listed when first asked for. */
export function lazyChatIds(stores: readonly Store[]): () => ReadonlyMap<Store, ReadonlySet<string>> {
  const idsIn = (store: Store) => {
    try {
      return new Set(listSessions(store).map(({ id }) => id));
    } catch {
      // The store's own scan reports why it cannot be listed.
      return new Set<string>();
    }
  };
  let ids: Map<Store, Set<string>> | undefined;
  return () =>
    (ids ??= new Map(stores.filter(({ source }) => source === 'vscode').map((store) => [store, idsIn(store)])));
}

/** An entry shows that the chat was not deleted through VS Code, so these count as picked by name. */
export function orphanOrigins(homes: ReadonlyMap<string, readonly Store[]>): Origin[] {
  return [...homes].flatMap(([chatId, stores]) =>
    stores.map(({ id }): Origin => ({ from: 'store', storeId: id, chatId, byName: true })),
  );
}
