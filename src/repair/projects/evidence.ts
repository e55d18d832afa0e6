import path from 'node:path';
import { parse as parseWorkspaceFile } from 'jsonc-parser';
import { lastModified } from '../../model/chat';
import { pathKey, pathOfUri, projectKey } from '../../model/project';
import type { Store } from '../../model/store';
import { asFields, asList, asText } from '../../model/values';
import { listSessions } from '../../sources/vscode/session-files';
import { readText } from '../../storage/files';
import { mentionedRoot } from './mentions';
import { recordedFolders } from './project-record';
import { type FolderIdentity, folderStorageId, identityOf, serverStorageId, statOf } from './storage-id';

/** Each finishes the sentence "They belong here because …". A shared folder name is never one of them. */
export const EVIDENCE = {
  'same-uri': 'they were held in a project at this very place',
  folder: 'they were held in a folder of this workspace',
  inode: 'they were held in this same folder, before it was renamed or moved',
  index: 'this window’s index has entries for some of them',
  paths: 'the files that they mention are in this project, and their own folder is gone',
} as const;

export interface Evidence {
  readonly kind: keyof typeof EVIDENCE;
  /** Where the project was, and which of today's folders that became, if it has moved. */
  readonly moved?: { readonly from: string; readonly to: string };
}

export interface Project {
  /** The URI of the window's folder or workspace file. */
  readonly uri: string | undefined;
  readonly folders: readonly { readonly uri: string; readonly path: string }[];
  /** The ids of the entries in its index that have no file. */
  readonly orphanIds: ReadonlySet<string>;
}

/** The folders that a store's window had, as far as anything still says. */
export function foldersOf(userData: string, store: Store): string[] {
  const recorded = recordedFolders(userData, store.id).map((folder) => folder.path);
  const local = store.project === undefined ? undefined : pathOfUri(store.project);
  if (recorded.length > 0 || local === undefined) return recorded;
  if (!/(?:\.code-workspace|workspace\.json)$/.test(local)) return [local];
  const { folders } = asFields(statOf(local)?.isFile() ? parseWorkspaceFile(readText(local) ?? '') : undefined);
  return asList(folders)
    .flatMap((folder) => asText(asFields(folder).path) ?? [])
    .map((folder) => path.resolve(local, '..', folder));
}

/** Why another store's chats belong to this project, if anything shows that they do. */
export function evidenceFor(userData: string, project: Project, store: Store): Evidence | undefined {
  const isAt = (uri: string) =>
    store.id === serverStorageId(uri) || (store.project !== undefined && projectKey(store.project) === projectKey(uri));
  if (project.uri !== undefined && isAt(project.uri)) return { kind: 'same-uri' };
  const theirs = foldersOf(userData, store);
  const isShared = ({ uri, path: own }: Project['folders'][number]) =>
    isAt(uri) || theirs.some((folder) => pathKey(folder) === pathKey(own));
  if (project.folders.some(isShared)) return { kind: 'folder' };

  const chats = listSessions(store);
  const gone = theirs.filter((folder) => !statOf(folder));
  const lastUsed = chats.reduce((latest, chat) => Math.max(latest, lastModified(chat)), 0);
  for (const { path: to } of project.folders) {
    const identity = identityOf(to);
    const from = identity && gone.find((folder) => wasThisFolder(userData, store, folder, identity, lastUsed));
    if (from !== undefined) return { kind: 'inode', moved: { from, to } };
  }
  if (chats.some(({ id }) => project.orphanIds.has(id))) return { kind: 'index' };

  // A project that is still where it was is another project, however alike their files are.
  if (gone.length < theirs.length || chats.length === 0) return undefined;
  for (const { path: to } of project.folders) {
    const from = mentionedRoot(store, [to], theirs.length === 1 ? theirs[0] : undefined);
    if (from !== undefined && (!statOf(from) || pathKey(from) === pathKey(to)))
      return { kind: 'paths', moved: { from, to } };
  }
  return undefined;
}

function wasThisFolder(
  userData: string,
  store: Store,
  oldPath: string,
  identity: FolderIdentity,
  lastUsed: number,
): boolean {
  const recorded = recordedFolders(userData, store.id).find((folder) => folder.path === oldPath);
  if (recorded) return recorded.inode === identity.inode && recorded.born === identity.born;
  // A file system gives a deleted folder's inode to the next one, but that one is born after the last chat.
  return identity.born <= lastUsed && folderStorageId(oldPath, identity, process.platform) === store.id;
}
