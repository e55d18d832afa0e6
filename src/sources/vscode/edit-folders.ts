import path from 'node:path';
import { EMPTY_WINDOW, type Store } from '../../model/store';
import { namesIn } from '../../storage/files';

const NAME = 'chatEditingSessions';
const EMPTY_WINDOW_ID = /^(?:\d{12,15}|empty-window)$/;

/** Where a chat of a workspace keeps its edits to the project's files, and the checkpoints that undo them. */
export function editsFolder({ folder }: Store, chatId: string): string {
  return path.join(path.dirname(folder), NAME, chatId);
}

/** Empty windows share their chats, but each keeps its edits to itself. */
function editRoots(store: Store): string[] {
  if (store.id !== EMPTY_WINDOW) return [editsFolder(store, '')];
  const workspaces = path.join(store.folder, '..', '..', 'workspaceStorage');
  return namesIn(workspaces).flatMap((id) => (EMPTY_WINDOW_ID.test(id) ? path.join(workspaces, id, NAME) : []));
}

/** Each place in which a chat's edits can be. */
export function editFoldersOf(store: Store, chatId: string): string[] {
  return editRoots(store).map((root) => path.join(root, chatId));
}

/** The names of all of a store's folders of edits. */
export function editFolderNames(store: Store): Set<string> {
  return new Set(editRoots(store).flatMap(readableNames));
}

/** A chat that never edited a file has a folder too, with nothing in it to lose. */
export function holdsEdits(folder: string): boolean {
  return readableNames(path.join(folder, 'contents')).length > 0;
}

/** What we cannot read, VS Code cannot restore. */
function readableNames(folder: string): string[] {
  try {
    return namesIn(folder);
  } catch {
    return [];
  }
}
