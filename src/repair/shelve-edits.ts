import type { Store } from '../model/store';
import { editFolderNames, editFoldersOf, holdsEdits } from '../sources/vscode/edit-folders';
import { exceptOpenChats } from '../storage/guards';
import { throughDoor, type WriteDoor } from '../storage/write-door';

const SHELVED = '.chat-rescue';

/**
 * Hides a chat's edits from VS Code while it is opened only to be closed again. VS Code restores them in the
 * background, and if the tab closes before that is done it saves nothing in their place. Says whether there were any.
 */
export function shelveEdits(door: WriteDoor, store: Store, chatId: string): boolean {
  const folders = editFoldersOf(store, chatId).filter(holdsEdits);
  for (const folder of folders) door.moveFolder({ storeId: store.id, chatId, path: folder }, folder + SHELVED);
  return folders.length > 0;
}

/** Also for what a crash left on the shelf. Edits that a chat has made since are never replaced. */
export async function unshelveEdits(userData: string, store: Store): Promise<void> {
  const ids = [...editFolderNames(store)].flatMap((name) =>
    name.endsWith(SHELVED) ? name.slice(0, -SHELVED.length) : [],
  );
  if (ids.length === 0) return;
  await throughDoor(userData, 'upkeep', exceptOpenChats([]), (door) => {
    for (const chatId of ids) {
      for (const place of editFoldersOf(store, chatId)) {
        if (!holdsEdits(place + SHELVED) || holdsEdits(place)) continue;
        door.removeFolder({ storeId: store.id, chatId, path: place });
        door.moveFolder({ storeId: store.id, chatId, path: place + SHELVED }, place);
      }
    }
  });
}
