import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { ownPath, recordFormat, recordPath } from '../../storage/own-data';
import { identityOf } from './storage-id';

const FolderSchema = v.object({ path: v.string(), inode: v.number(), born: v.number() });

/** The folders that a store's window had. A server's storage does not say, and no storage says which folder on disk it was. */
const projectRecord = recordFormat(1, v.object({ folders: v.array(FolderSchema) }));

export type RecordedFolder = v.InferOutput<typeof FolderSchema>;

function fileOf(userData: string, storeId: string): string {
  return recordPath(ownPath(userData, 'projects'), storeId);
}

export function recordedFolders(userData: string, storeId: string): RecordedFolder[] {
  return projectRecord.read(fileOf(userData, storeId))?.folders ?? [];
}

export function recordFolders(userData: string, storeId: string, paths: readonly string[]): void {
  const folders = paths.flatMap((path) => {
    const identity = identityOf(path);
    return identity ? [{ path, ...identity }] : [];
  });
  if (folders.length > 0 && !isDeepStrictEqual(folders, recordedFolders(userData, storeId)))
    projectRecord.write(fileOf(userData, storeId), { folders });
}
