import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { projectName } from '../../model/project';
import { EMPTY_WINDOW, type Store } from '../../model/store';
import { asFields, asText } from '../../model/values';
import { namesIn, readText } from '../../storage/files';
import { chatFolderOf, workspaceStorage } from '../../storage/user-data';

const FORMER_EMPTY_WINDOW = 'no-workspace';

export function findVscodeStores(userData: string): Store[] {
  const emptyWindow = vscodeStore(userData, EMPTY_WINDOW);
  // The application's database can be huge, so it is left unread where no empty window ever had a chat.
  const hasEmptyWindowChats = [emptyWindow.folder, emptyWindow.formerFolder ?? ''].some((folder) =>
    fs.existsSync(folder),
  );
  const workspaces = namesIn(workspaceStorage(userData))
    .filter((id) => id !== FORMER_EMPTY_WINDOW && !isPlainFile(path.join(workspaceStorage(userData), id)))
    .map((id) => vscodeStore(userData, id));
  return hasEmptyWindowChats ? [...workspaces, emptyWindow] : workspaces;
}

/** @param knownProject For a storage folder that does not say whose it is, or does not exist. */
export function vscodeStore(userData: string, id: string, knownProject?: string): Store {
  const folder = chatFolderOf(userData, id);
  const store = { id, source: 'vscode', folder, database: path.join(folder, '..', 'state.vscdb') } as const;
  if (id === EMPTY_WINDOW)
    return { ...store, name: 'Empty windows', formerFolder: chatFolderOf(userData, FORMER_EMPTY_WINDOW) };
  const project = projectOf(path.dirname(folder)) ?? knownProject;
  return { ...store, name: project === undefined ? 'Unnamed workspace' : projectName(project), project };
}

function isPlainFile(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false })?.isFile() ?? true;
}

function projectOf(root: string): string | undefined {
  try {
    const { folder, workspace } = asFields(parse(readText(path.join(root, 'workspace.json')) ?? ''));
    return asText(folder ?? workspace);
  } catch {
    // Only the name is lost here. If the chats are unreadable too, their scan says so.
    return undefined;
  }
}
