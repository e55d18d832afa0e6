import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { explainState } from '../model/chat';
import type { Origin } from '../model/origin';
import { defaultIntent, type Plan } from '../model/plan';
import { pathKey } from '../model/project';
import { isRoo } from '../model/roo-flavours';
import type { Store } from '../model/store';
import { canBeBrought } from '../repair/bring/resolve';
import { examine } from '../repair/examine';
import { planJobs, type Request } from '../repair/prepare';
import { foldersOf } from '../repair/projects/evidence';
import {
  findMerges,
  findOrphanHomes,
  lazyChatIds,
  originsIn,
  orphanOrigins,
  storeInUse,
} from '../repair/projects/merge';
import { storageIdOf } from '../repair/projects/storage-id';
import { isWritable } from '../sources/sources';
import { vscodeStore } from '../sources/vscode/stores';
import { UsageError } from './exit-codes';
import { select, type Selection, storesNamed, unknownWorkspace } from './select';
import type { Session } from './session';

/** A plan, with the other workspaces that have the files of its orphaned entries. */
export interface CliPlan extends Plan {
  readonly homes: ReadonlyMap<string, readonly Store[]>;
}

interface Import {
  readonly target: Store;
  readonly origins: readonly Origin[];
}

/** Turns the command line's options into one plan for each store that they concern. */
export async function makePlans(session: Session): Promise<CliPlan[]> {
  const { scanner, terminal, operands, options } = session;
  const adopted = options.adopt === undefined ? undefined : await adoption(session, options.adopt);
  const selection = adopted?.selection ?? select(session, operands[0]);
  const imports = [...(options.merge ? merges(session, selection) : []), ...(adopted?.imports ?? [])];
  const stores = new Map(
    [...selection.stores.filter(isWritable), ...imports.map(({ target }) => target)].map((store) => [store.id, store]),
  );

  const requestFor = (store: Store, more: readonly Origin[] = []): Request => {
    const bring = [...imports.flatMap(({ target, origins }) => (target.id === store.id ? origins : [])), ...more];
    const removals = {
      removeOrphans: options['remove-orphans'] ? ('all' as const) : [],
      removeEmpty: options['remove-empty'] ? ('all' as const) : [],
    };
    return {
      store,
      intent: { ...defaultIntent(store.id), ...removals, bring },
      includes: store.source === 'vscode' ? undefined : selection.includes,
    };
  };
  const plans = await planJobs(
    scanner,
    Array.from(stores.values(), (store) => requestFor(store)),
    { progress: terminal.progress },
  );
  const chatIds = lazyChatIds(selection.all);
  const homes = plans.map((plan) => findOrphanHomes(plan, chatIds));
  const final = options['recover-orphans']
    ? await planJobs(
        scanner,
        plans.map(({ store }, n) => requestFor(store, orphanOrigins(homes[n]!))),
      )
    : plans;
  return final.map((plan, n) => ({ ...plan, homes: homes[n]! }));
}

function merges({ userData }: Session, { all, named }: Selection): Import[] {
  return findMerges(userData, all)
    .filter(({ target, sources }) => [target, ...sources].some(({ id }) => named.some((store) => store.id === id)))
    .map(({ target, sources }) => ({ target, origins: sources.flatMap(originsIn) }))
    .filter(({ origins }) => origins.length > 0);
}

async function adoption(session: Session, old: string): Promise<{ selection: Selection; imports: Import[] }> {
  const { userData, operands, scanner } = session;
  const [given] = operands;
  if (given === undefined)
    throw new UsageError(
      '--adopt needs the workspace that is to get the chats, as in: chat-rescue . --adopt OLD_WORKSPACE',
    );
  const { all } = select(session, undefined);
  const target = adopter(session, all, given);
  const named = storesNamed(session, all, old).filter(({ source }) => source === 'vscode');
  const sources = named.filter(({ id }) => id !== target.id);
  if (named.length > 0 && sources.length === 0)
    throw new UsageError('--adopt names the workspace that is to get the chats. Name the one that has them.');

  // A task has one folder, so it moves only from a project that is no longer there.
  const [to] = foldersOf(userData, target);
  const oldFolders = (sources.length > 0 ? sources.flatMap((store) => foldersOf(userData, store)) : [path.resolve(old)])
    .filter((folder) => !fs.existsSync(folder))
    .map(pathKey);
  const rooStores =
    to === undefined
      ? []
      : await examine(
          scanner,
          all.filter(({ source }) => isRoo(source)),
        );
  const attachments = rooStores.map(({ store, chats }): Import => {
    const moved = chats.filter(
      ({ projectFolder }) => projectFolder !== undefined && oldFolders.includes(pathKey(projectFolder)),
    );
    return { target: store, origins: moved.map(({ id }) => ({ from: 'project', chatId: id, folder: to! })) };
  });
  for (const chat of (await examine(scanner, sources)).flatMap(({ chats }) => chats)) {
    if (chat.state === 'damaged' && !canBeBrought(chat))
      session.terminal.warn(`Chat ${chat.id} stays behind. ${session.names.message(explainState(chat))}`);
  }
  const imports = [
    { target, origins: sources.flatMap(originsIn) },
    ...attachments.filter(({ origins }) => origins.length > 0),
  ];
  if (sources.length === 0 && imports.length === 1) throw unknownWorkspace(session, old);
  const includes = ({ id }: { id: string }) =>
    imports.some(({ origins }) => origins.some(({ chatId }) => chatId === id));
  return { selection: { all, named: [target], stores: [target], includes }, imports };
}

/** A folder that VS Code has not opened yet gets the storage that VS Code will look for. */
function adopter(session: Session, all: readonly Store[], given: string): Store {
  const named = storesNamed(session, all, given).filter(({ source }) => source === 'vscode');
  const isFolder = fs.existsSync(given);
  if (named.length > 0)
    return isFolder && named.every(({ project }) => project) ? storeInUse(session.userData, named) : named[0]!;
  const project = pathToFileURL(path.resolve(given)).href;
  const id = isFolder ? storageIdOf(project) : undefined;
  if (id === undefined) throw unknownWorkspace(session, given);
  return vscodeStore(session.userData, id, project);
}
