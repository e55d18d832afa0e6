import { allows, type Change, type Intent, type SettleChange } from '../model/plan';
import type { Store } from '../model/store';
import type { Open } from '../sources/source';
import { findEditFolders } from '../sources/vscode/edit-folders';
import { withoutStaleEdits } from '../sources/vscode/stale-edits';
import { withFiles } from '../storage/files';
import type { WriteDoor } from '../storage/write-door';
import { writeChatFiles } from './chat-writes';

function settledStates(store: Store, id: string, open: Open, unsavedFiles?: readonly string[]) {
  return findEditFolders(store)
    .filter(({ name }) => name === id)
    .flatMap(({ folder }) => withoutStaleEdits(store, folder, open, unsavedFiles) ?? []);
}

export function hasStaleEdits(store: Store, id: string): boolean {
  return withFiles((open) => settledStates(store, id, open).length > 0);
}

/** Listing a chat invites the user to open it, so first it must be made harmless to their project. */
export function planSettling(store: Store, intent: Intent, changes: readonly Change[]): SettleChange[] {
  const titles = new Map(
    changes.flatMap(({ kind, id, title }) => (kind === 'list' && allows(intent.settle, id) ? [[id, title]] : [])),
  );
  const settles = new Map<string, SettleChange>();
  for (const { name: id, folder } of titles.size > 0 ? findEditFolders(store) : []) {
    const title = titles.get(id);
    if (title === undefined) continue;
    const edits = withFiles((open) => withoutStaleEdits(store, folder, open)?.edits);
    if (edits) settles.set(id, { kind: 'settle', id, title, edits });
  }
  return [...settles.values()];
}

export function settleEdits(door: WriteDoor, store: Store, id: string, unsavedFiles?: readonly string[]): void {
  writeChatFiles(door, store, { id, files: [] }, (open) => settledStates(store, id, open, unsavedFiles));
}
