import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findStoresAndRemains } from '../../archive/copies/weigh';
import { type Chat, lastModified } from '../../model/chat';
import { messageOf } from '../../model/errors';
import { groupBy } from '../../model/group-by';
import { projectName } from '../../model/project';
import { isRoo } from '../../model/roo-flavours';
import { SOURCE_NAMES, type Store } from '../../model/store';
import { idsWithCopies } from '../../archive/copies/records';
import { canBeBrought, scannerFor } from '../../repair/bring/resolve';
import { examine, examineOne } from '../../repair/examine';
import { evidenceFor, foldersOf } from '../../repair/projects/evidence';
import { findOrphanHomes, lazyChatIds, orphanOrigins } from '../../repair/projects/merge';
import { recordFolders } from '../../repair/projects/project-record';
import { listSessions } from '../../sources/vscode/session-files';
import { findVscodeStores, vscodeStore } from '../../sources/vscode/stores';
import { pauseIfDue } from '../../storage/pause';
import { userDataCandidates } from '../../storage/user-data';
import type { EngineContext } from './context';
import type { Import } from './repairs';

/** A place that chats can be brought from: a workspace of any edition, or a folder that tasks are recorded under. */
export interface OtherWorkspace {
  readonly name: string;
  readonly detail: string;
  readonly chatCount: number;
  readonly lastUsed: number;
  readonly from: { readonly userData: string; readonly storeId: string } | { readonly tasksIn: string };
}

export function workspaceCalls(context: EngineContext) {
  const { userData, scanner, store: own } = context;
  const otherStores = () =>
    findStoresAndRemains(userData).filter(({ id, source }) => source === 'vscode' && id !== own.id);
  const named = (folder: string, store: Store): Store => {
    const folders = store.project === undefined ? foldersOf(folder, store) : [];
    return folders.length > 0 ? { ...store, name: folders.map(projectName).join(', ') } : store;
  };
  const foreignTasks = async () => {
    const diagnoses = await examine(
      scanner,
      context.stores.filter(({ source }) => isRoo(source)),
      context.scanOptions,
    );
    return diagnoses.flatMap(({ chats }) => chats).filter((task) => canBeBrought(task) && !context.includes(task));
  };

  return {
    /** Looks for earlier storage folders of this project, and returns what could not be looked at. */
    async findEarlier(): Promise<string[]> {
      const { projectUri: uri, folders } = context.facts;
      const local = folders.filter((folder) => folder.isLocal).map((folder) => folder.path);
      recordFolders(userData, own.id, local);
      const { chats } = await examineOne(scanner, own, context.scanOptions);
      const project = {
        uri,
        folders,
        orphanIds: new Set(chats.filter(({ state }) => state === 'orphaned').map(({ id }) => id)),
      };
      const leads = [];
      const failures = [];
      for (const store of otherStores()) {
        try {
          const evidence = evidenceFor(userData, project, store);
          if (evidence) leads.push({ store: named(userData, store), evidence });
        } catch (error) {
          failures.push(`${store.id}: ${messageOf(error)}`);
        }
        await pauseIfDue();
      }
      context.leads = leads;
      return failures;
    },

    async otherWorkspaces(): Promise<OtherWorkspace[]> {
      const machine = { platform: process.platform, home: os.homedir(), env: process.env };
      const editions = [false, true]
        .flatMap((insiders) => userDataCandidates(machine, insiders))
        .filter((folder) => folder !== userData && fs.existsSync(folder));
      const describe = (folder: string, store: Store): OtherWorkspace => {
        const chats = listSessions(store);
        const place = store.project ?? foldersOf(folder, store).join(', ');
        return {
          name: named(folder, store).name,
          detail: [folder === userData ? '' : path.basename(folder), place || store.id].filter(Boolean).join(' · '),
          chatCount: chats.length || (folder === userData ? idsWithCopies(userData, store.id).length : 0),
          lastUsed: chats.reduce((latest, chat) => Math.max(latest, lastModified(chat)), 0),
          from: { userData: folder, storeId: store.id },
        };
      };
      const tasks =
        context.facts.folders.length > 0
          ? groupBy(await foreignTasks(), ({ projectFolder = '' }) => projectFolder)
          : [];
      return [
        ...otherStores().map((store) => describe(userData, store)),
        ...[...new Set(editions)].flatMap((folder) => findVscodeStores(folder).map((store) => describe(folder, store))),
        ...Array.from(tasks, ([folder, [newest, ...rest]]) => ({
          name: projectName(folder),
          detail: `${SOURCE_NAMES[newest!.source]} tasks · ${folder}`,
          chatCount: rest.length + 1,
          lastUsed: newest!.lastMessageDate,
          from: { tasksIn: folder },
        })),
      ]
        .filter(({ chatCount }) => chatCount > 0)
        .sort((a, b) => b.lastUsed - a.lastUsed);
    },

    /** The chats of another workspace, each with what it takes to bring it here by name. */
    async chatsIn({ from }: OtherWorkspace): Promise<(Import & { chat: Chat })[]> {
      if ('tasksIn' in from) {
        const folder = context.facts.folders[0]?.path ?? '';
        const tasks = (await foreignTasks()).filter(({ projectFolder }) => projectFolder === from.tasksIn);
        return tasks.map((chat) => ({
          chat,
          source: chat.source,
          origin: { from: 'project', chatId: chat.id, folder },
        }));
      }
      const { chats } = await examineOne(scannerFor(scanner, from.userData), vscodeStore(from.userData, from.storeId));
      return chats.flatMap((chat): (Import & { chat: Chat })[] => {
        if (canBeBrought(chat))
          return [{ chat, source: 'vscode', origin: { from: 'store', ...from, chatId: chat.id, byName: true } }];
        return chat.copy && from.userData === userData
          ? [{ chat, source: 'vscode', origin: { from: 'copy', storeId: from.storeId, chatId: chat.id } }]
          : [];
      });
    },

    async orphanImports(): Promise<Import[]> {
      const homes = findOrphanHomes(await examineOne(scanner, own, context.scanOptions), lazyChatIds(otherStores()));
      return orphanOrigins(homes).map((origin) => ({ source: 'vscode', origin }));
    },
  };
}
