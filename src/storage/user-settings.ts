import path from 'node:path';
import { parse } from 'jsonc-parser';
import { asFields } from '../model/values';
import { namesIn, readText } from './files';

/** One value from the `settings.json` in a folder, for the front ends that cannot ask the editor. */
export function readSetting(folder: string, key: string): unknown {
  const text = readText(path.join(folder, 'settings.json'));
  return text?.includes(key) ? asFields(parse(text))[key] : undefined;
}

/** The folder of each profile, the default one first. */
export function profileFolders(userData: string): string[] {
  const profiles = path.join(userData, 'User', 'profiles');
  return [path.join(userData, 'User'), ...namesIn(profiles).map((name) => path.join(profiles, name))];
}
