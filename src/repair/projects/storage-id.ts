import fs from 'node:fs';
import { pathOfUri } from '../../model/project';
import { loadCrypto } from '../../storage/on-demand';

/** What stays the same when a folder is renamed or moved within its disk. */
export interface FolderIdentity {
  readonly inode: number;
  readonly born: number;
}

function md5(text: string): string {
  return loadCrypto().createHash('md5').update(text).digest('hex');
}

/** The name that the desktop app gives a folder's storage. The path is as VS Code spells it, drive letter in lower case. */
export function folderStorageId(path: string, { inode, born }: FolderIdentity, platform: NodeJS.Platform): string {
  const salt = platform === 'linux' ? inode : platform === 'win32' ? Math.floor(born) : Math.round(born);
  return md5(path + (salt || ''));
}

export function workspaceFileStorageId(path: string, platform: NodeJS.Platform): string {
  return md5(platform === 'linux' ? path : path.toLowerCase());
}

/** The name that a browser-hosted editor gives the storage of a folder or a workspace file. */
export function serverStorageId(uri: string): string {
  let hash = 149417;
  for (let n = 0; n < uri.length; n++) hash = (Math.imul(hash, 31) + uri.charCodeAt(n)) | 0;
  return hash.toString(16);
}

export function statOf(path: string | undefined): fs.Stats | undefined {
  try {
    return path === undefined ? undefined : fs.statSync(path);
  } catch {
    // Gone, forbidden or on a drive that is not there: in each case not a project that we can look at.
    return undefined;
  }
}

export function identityOf(path: string): FolderIdentity | undefined {
  const stats = statOf(path);
  return stats?.isDirectory() ? { inode: stats.ino, born: stats.birthtimeMs } : undefined;
}

/** The storage that the desktop app would use for a project today. Undefined for a local one that is not on this disk. */
export function storageIdOf(uri: string): string | undefined {
  const path = pathOfUri(uri);
  if (path === undefined)
    return uri.endsWith('.code-workspace') ? workspaceFileStorageId(uri, process.platform) : md5(uri);
  const identity = identityOf(path);
  if (identity) return folderStorageId(path, identity, process.platform);
  return statOf(path) && workspaceFileStorageId(path, process.platform);
}
