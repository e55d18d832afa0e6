import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { asFields, asNumber, parseJson } from '../model/values';
import { writeAtomically } from './atomic-write';
import { namesIn, readText } from './files';

const RECORD_SUFFIX = '.json';

/** A path in our own folder, which is outside `workspaceStorage` because VS Code cleans that. */
export function ownPath(userData: string, ...parts: string[]): string {
  return path.join(userData, 'chat-rescue', ...parts);
}

/** A file name for an id that another program chose. No id can lead out of a folder. */
export function nameFor(id: string): string {
  return encodeURIComponent(id).replace(/^\./, '%2E').replaceAll('*', '%2A');
}

export function recordPath(folder: string, id: string): string {
  return path.join(folder, nameFor(id) + RECORD_SUFFIX);
}

export function recordsIn(folder: string): string[] {
  const names = namesIn(folder).filter((name) => name.endsWith(RECORD_SUFFIX));
  return names.sort().map((name) => path.join(folder, name));
}

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

export interface RecordFormat<T> {
  /** Undefined if there is no such file. A corrupt file is set aside, and one from a later version is refused. */
  read(file: string): T | undefined;
  write(file: string, value: T): void;
}

/** One kind of JSON file of our own, with a version. */
export function recordFormat<T extends object>(version: number, schema: v.GenericSchema<unknown, T>): RecordFormat<T> {
  return {
    read(file) {
      const text = readText(file);
      if (text === undefined) return undefined;
      const stored = parseJson(text);
      if ((asNumber(asFields(stored).version) ?? 0) > version) {
        throw new Error(`${file} was written by a later Chat Rescue. Update Chat Rescue to use it.`);
      }
      const result = v.safeParse(schema, stored);
      if (result.success) return result.output;
      const aside = `${file}.corrupt-${Date.now()}`;
      fs.renameSync(file, aside);
      process.emitWarning(`A corrupt file of Chat Rescue's was set aside as ${aside}`);
      return undefined;
    },
    write(file, value) {
      makePrivateFolder(path.dirname(file));
      writeAtomically(file, [JSON.stringify({ version, ...value }), '\n']);
    },
  };
}
