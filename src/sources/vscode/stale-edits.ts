import path from 'node:path';
import { type UndecidedEdit, withEditsKept } from '../../formats/vscode/edit-state';
import { pathKey, pathOfUri } from '../../model/project';
import type { Store } from '../../model/store';
import { describeFile, readText } from '../../storage/files';
import { loadCrypto } from '../../storage/on-demand';
import type { NewFile, Open } from '../source';

/**
 * When VS Code loads a chat, it puts the text of each undecided edit back into its file, over whatever the file holds
 * by then. This is the chat's edit state with such edits marked as kept, or undefined if it has none.
 * @param unsavedFiles Files whose text in the editor is newer than on disk.
 */
export function withoutStaleEdits(
  store: Store,
  editsFolder: string,
  open: Open,
  unsavedFiles: readonly string[] = [],
): (NewFile & { readonly edits: number }) | undefined {
  const state = path.join(editsFolder, 'state.json');
  const isStale = (edit: UndecidedEdit) => {
    const file = localFileOf(store, edit);
    return file === undefined || unsavedFiles.map(pathKey).includes(pathKey(file)) || !holdsEdit(file, edit);
  };
  const stamp = describeFile(state)?.stamp;
  const settled = stamp === undefined ? undefined : withEditsKept(open(state), isStale);
  return settled?.edits ? { ...settled, path: state, stamp } : undefined;
}

/** A server's own files are remote to the browser that names them. Those of a remote project are out of reach. */
function localFileOf({ project }: Store, { uri }: UndecidedEdit): string | undefined {
  return pathOfUri(project === undefined ? uri.replace(/^vscode-remote:\/\/[^/]*/, 'file://') : uri);
}

function holdsEdit(file: string, { digest }: UndecidedEdit): boolean {
  try {
    const text = readText(file);
    return text !== undefined && loadCrypto().createHash('sha1').update(text).digest('hex').startsWith(digest);
  } catch {
    // What cannot be compared may have changed.
    return false;
  }
}
