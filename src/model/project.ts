import type { Chat } from './chat';

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The name of a project's folder or `.code-workspace` file, from its URI. */
export function projectName(uri: string): string {
  return decoded(uri).split(/[\\/]/).findLast(Boolean) ?? uri;
}

const WINDOWS_PATH = /^(?:[a-z]:|\\\\)/i;

/** A path in a form that is equal for every spelling of it. Windows paths ignore letter case and the kind of slash. */
export function pathKey(path: string): string {
  const key = WINDOWS_PATH.test(path) ? path.toLowerCase().replaceAll('\\', '/') : path;
  return key.normalize().replace(/(?<=.)\/+$/, '');
}

/** The path in a `file:` URI, as the system that wrote it spells it, or undefined for any other URI. */
export function pathOfUri(uri: string): string | undefined {
  const [, host, path] = /^file:\/\/([^/]*)(\/.*)$/i.exec(uri) ?? [];
  if (path === undefined) return undefined;
  const local = decoded(path);
  if (host) return `\\\\${decoded(host)}${local.replaceAll('/', '\\')}`;
  return /^\/[a-z]:/i.test(local) ? local.charAt(1).toLowerCase() + local.slice(2).replaceAll('/', '\\') : local;
}

/** A project's URI in a form that is equal for every spelling of it. */
export function projectKey(uri: string): string {
  const path = pathOfUri(uri);
  return path === undefined
    ? pathKey(decoded(uri).replace(/^[^/]*\/\/[^/]*/, (start) => start.toLowerCase()))
    : pathKey(path);
}

export function isWithin(path: string, folder: string): boolean {
  return `${pathKey(path)}/`.startsWith(`${pathKey(folder)}/`);
}

/** Whether a chat in a store that all projects share belongs to a window with these folders. */
export function belongsTo(
  { source, projectFolder }: Pick<Chat, 'source' | 'projectFolder'>,
  folders: readonly string[],
): boolean {
  // A task that has lost its folder is shown everywhere rather than nowhere.
  if (source === 'vscode' || projectFolder === undefined) return true;
  if (source === 'copilot') return folders.length === 0 || folders.some((folder) => isWithin(projectFolder, folder));
  // Without a folder, Roo works in the Desktop.
  if (folders.length === 0) return /^$|[\\/]Desktop$/.test(projectFolder);
  return folders.some((folder) => pathKey(folder) === pathKey(projectFolder));
}
