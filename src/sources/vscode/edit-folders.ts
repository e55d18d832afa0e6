import path from 'node:path';
import { EMPTY_WINDOW, type Store } from '../../model/store';
import { namesIn } from '../../storage/files';

const NAME = 'chatEditingSessions';
const EMPTY_WINDOW_ID = /^(?:\d{12,15}|empty-window)$/;

/** Where a chat of a workspace keeps its edits to the project's files, and the checkpoints that undo them. */
export function editsFolder({ folder }: Store, chatId: string): string {
  return path.join(path.dirname(folder), NAME, chatId);
}

/** Every such folder of a store, by name. Empty windows share their chats, but each keeps its edits to itself. */
export function findEditFolders(store: Store): { readonly name: string; readonly folder: string }[] {
  const workspaces = path.join(store.folder, '..', '..', 'workspaceStorage');
  const roots =
    store.id === EMPTY_WINDOW
      ? namesIn(workspaces).flatMap((id) => (EMPTY_WINDOW_ID.test(id) ? path.join(workspaces, id, NAME) : []))
      : [editsFolder(store, '')];
  return roots.flatMap((root) => readableNames(root).map((name) => ({ name, folder: path.join(root, name) })));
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
