import { allows, type Change, type Intent, type SettleChange } from '../model/plan';
import type { Store } from '../model/store';
import type { Open } from '../sources/source';
import { editFolderNames, editFoldersOf } from '../sources/vscode/edit-folders';
import { withoutStaleEdits } from '../sources/vscode/stale-edits';
import { withFiles } from '../storage/files';
import type { WriteDoor } from '../storage/write-door';
import { writeChatFiles } from './chat-writes';

function settledStates(store: Store, id: string, open: Open, unsavedFiles?: readonly string[]) {
  return editFoldersOf(store, id).flatMap((folder) => withoutStaleEdits(store, folder, open, unsavedFiles) ?? []);
}

/** Undefined where the chat's edits cannot be read. */
export function countStaleEdits(store: Store, id: string, unsavedFiles?: readonly string[]): number | undefined {
  try {
    return withFiles((open) => settledStates(store, id, open, unsavedFiles).reduce((sum, { edits }) => sum + edits, 0));
  } catch {
    return undefined;
  }
}

/** Listing or bringing a chat invites the user to open it, so first it must be made harmless to their project. */
export function planSettling(store: Store, intent: Intent, changes: readonly Change[]): SettleChange[] {
  const shown = changes.filter(({ kind, id }) => (kind === 'list' || kind === 'bring') && allows(intent.settle, id));
  if (shown.length === 0) return [];
  const withEdits = editFolderNames(store);
  return shown.flatMap(({ id, title }) => {
    // VS Code restores nothing from edits that cannot be read.
    const edits = withEdits.has(id) && countStaleEdits(store, id);
    return edits ? { kind: 'settle', id, title, edits } : [];
  });
}

export function settleEdits(door: WriteDoor, store: Store, id: string, unsavedFiles?: readonly string[]): void {
  writeChatFiles(door, store, { id, files: [] }, (open) => settledStates(store, id, open, unsavedFiles));
}
