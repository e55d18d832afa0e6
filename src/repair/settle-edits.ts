import { allows, type Change, type Intent, type SettleChange } from '../model/plan';
import type { Store } from '../model/store';
import { editsFolder, withoutStaleEdits } from '../sources/vscode/stale-edits';
import { namesIn, withFiles } from '../storage/files';
import type { WriteDoor } from '../storage/write-door';
import { writeChatFiles } from './chat-writes';

export function countStaleEdits(store: Store, id: string): number {
  return withFiles((open) => withoutStaleEdits(store, id, open)?.edits ?? 0);
}

/** Listing a chat invites the user to open it, so first it must be made harmless to their project. */
export function planSettling(store: Store, intent: Intent, changes: readonly Change[]): SettleChange[] {
  const listed = changes.filter(({ kind, id }) => kind === 'list' && allows(intent.settle, id));
  const withEdits = new Set(listed.length > 0 ? orNone(() => namesIn(editsFolder(store))) : []);
  return listed
    .filter(({ id }) => withEdits.has(id))
    .flatMap(({ id, title }) =>
      orNone(() => [{ kind: 'settle' as const, id, title, edits: countStaleEdits(store, id) }]),
    )
    .filter(({ edits }) => edits > 0);
}

/** VS Code cannot restore edits that cannot be read. */
function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export function settleEdits(door: WriteDoor, store: Store, id: string, unsavedFiles?: readonly string[]): void {
  writeChatFiles(door, store, { id, files: [] }, (open) =>
    [withoutStaleEdits(store, id, open, unsavedFiles) ?? []].flat(),
  );
}
