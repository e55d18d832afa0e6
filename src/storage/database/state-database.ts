import { readRange } from '../../formats/json/byte-source';
import {
  editEntries,
  editMarks,
  type Edits,
  INDEX_KEY,
  type IndexTexts,
  MARKS_KEY,
  parseIndex,
} from '../../formats/vscode/index-text';
import { LimitError, NotNowError } from '../../model/errors';
import { MAX_DATABASE_BYTES } from '../../model/limits';
import { byteSize } from '../../model/wording';
import { describeFile, withFiles } from '../files';
import type { ValueChange } from '../journal';
import type { WriteDoor } from '../write-door';
import { readableItems } from './salvage';
import { isUnsettled, UNSETTLED } from './settle';
import { type Database, getItem, isSound, type Items, setItems, withDatabase } from './sqlite';

/** An earlier copy of a database, to draw on if the database itself is lost. */
export interface Spare {
  readonly modified: number;
  readonly read: () => Uint8Array;
}

export interface DatabaseReading {
  /** With `missing` and `damaged`, `texts` is what a rebuilt database would hold. */
  readonly condition: 'sound' | 'missing' | 'damaged';
  readonly stamp?: string;
  readonly texts: IndexTexts;
}

export interface IndexEdit {
  readonly storeId: string;
  readonly database: string;
  /** The database's stamp when the edit was planned. */
  readonly stamp: string | undefined;
  readonly entries: Edits;
  readonly marks: Edits;
  readonly spares?: readonly Spare[];
}

export function backupOf(database: string): string {
  return `${database}.backup`;
}

export function readDatabase(file: string, spares: readonly Spare[] = []): Promise<DatabaseReading> {
  return withState(file, spares, (database, reading) => ({ ...reading, texts: textsOf(database) }));
}

/** Other values of a sound database. */
export function readKeys(file: string, keys: readonly string[]): Promise<(string | undefined)[]> {
  return withDatabase(readBytes(file), (database) => keys.map((key) => getItem(database, key)));
}

/** Changes index entries and marks, and nothing else. A lost database is rebuilt on the way. */
export async function writeIndex(door: WriteDoor, edit: IndexEdit): Promise<void> {
  const { bytes, before } = await withState(edit.database, edit.spares ?? [], (database) => {
    const texts = textsOf(database);
    setItems(database, [[INDEX_KEY, editEntries(texts.index, edit.entries)]]);
    if (edit.marks.size > 0) setItems(database, [[MARKS_KEY, editMarks(texts.marks, edit.marks)]]);
    return { bytes: database.export(), before: parseIndex(texts) };
  });
  const entries = valueChanges(before.entries, edit.entries);
  const marks = valueChanges(before.marks, edit.marks);
  door.write({ storeId: edit.storeId, path: edit.database, stamp: edit.stamp, entries, marks }, [bytes]);
}

export function assertSettled(file: string): void {
  if (isUnsettled(file)) throw new NotNowError(UNSETTLED);
}

function valueChanges(before: ReadonlyMap<string, unknown>, edits: Edits): ValueChange[] {
  return Array.from(edits, ([id, after]) => ({ id, before: before.get(id), after }));
}

function textsOf(database: Database): IndexTexts {
  return { index: getItem(database, INDEX_KEY), marks: getItem(database, MARKS_KEY) };
}

function readBytes(file: string): Buffer {
  return withFiles((open) => {
    const source = open(file);
    if (source.size > MAX_DATABASE_BYTES)
      throw new LimitError(`${file} is larger than ${byteSize(MAX_DATABASE_BYTES)}`);
    return readRange(source, 0, source.size);
  });
}

async function withState<T extends object>(
  file: string,
  spares: readonly Spare[],
  work: (database: Database, reading: Omit<DatabaseReading, 'texts'>) => T,
): Promise<T> {
  const stamp = describeFile(file)?.stamp;
  assertSettled(file);
  if (stamp) {
    const bytes = readBytes(file);
    // A read that overlapped one of the editor's transactions would look like damage.
    if (describeFile(file)?.stamp !== stamp) throw new NotNowError('The editor is writing its database. Try again.');
    assertSettled(file);
    const result = await withDatabase(
      bytes,
      (database) => isSound(database) && work(database, { condition: 'sound', stamp }),
    );
    if (result) return result;
  }

  // Older copies first, so that each key ends up with the newest value that can be read.
  const layers = [...spares, ...spareAt(backupOf(file))].sort((a, b) => a.modified - b.modified);
  const items: Items = new Map();
  for (const layer of [...layers, ...spareAt(file)]) {
    for (const [key, value] of await readableItems(layer.read())) items.set(key, value);
  }
  return withDatabase(undefined, (database) => {
    setItems(database, items);
    return work(database, { condition: stamp ? 'damaged' : 'missing', stamp });
  });
}

function spareAt(path: string): Spare[] {
  const file = describeFile(path);
  return file ? [{ modified: file.modified, read: () => readBytes(path) }] : [];
}
