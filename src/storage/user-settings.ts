import path from 'node:path';
import { parse } from 'jsonc-parser';
import { asFields } from '../model/values';
import { readText } from './files';

/** One value from the `settings.json` in a folder, for the front ends that cannot ask the editor. */
export function readSetting(folder: string, key: string): unknown {
  const text = readText(path.join(folder, 'settings.json'));
  return text?.includes(key) ? asFields(parse(text))[key] : undefined;
}
