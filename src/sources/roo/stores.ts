import fs from 'node:fs';
import path from 'node:path';
import { CUSTOM_PATH_SETTING, ROO_FLAVOURS, type RooId } from '../../model/roo-flavours';
import { SOURCE_NAMES, type Store } from '../../model/store';
import { asText } from '../../model/values';
import { digestOf } from '../../storage/files';
import { globalStorage } from '../../storage/user-data';
import { profileFolders, readSetting } from '../../storage/user-settings';

export function rooStore(userData: string, source: RooId, customPath = ''): Store {
  const { extensionId } = ROO_FLAVOURS[source];
  const base = customPath || path.join(globalStorage(userData), extensionId.toLowerCase());
  const id = customPath ? `${source}-${digestOf([path.resolve(customPath)]).slice(0, 8)}` : source;
  return { id, source, name: SOURCE_NAMES[source], folder: path.resolve(base, 'tasks') };
}

/** One store for each folder that the default profile, another profile or a server's settings make Roo use. */
export function findRooStores(userData: string, source: RooId): Store[] {
  const key = `${ROO_FLAVOURS[source].prefix}.${CUSTOM_PATH_SETTING}`;
  const customPathIn = (folder: string) => asText(readSetting(folder, key));
  const forMachine = customPathIn(path.join(userData, 'Machine'));
  const customPaths = new Set(profileFolders(userData).map((folder) => forMachine ?? customPathIn(folder) ?? ''));
  return Array.from(customPaths, (customPath) => rooStore(userData, source, customPath)).filter(({ folder }) =>
    fs.existsSync(folder),
  );
}
