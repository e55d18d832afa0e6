import fs from 'node:fs';
import path from 'node:path';
import { type ByteSource, readRange } from '../../formats/json/byte-source';
import { fold } from '../../model/search';
import { answerOf, type Transcript, turnsOf } from '../../model/transcript';
import { writeAtomically } from '../../storage/atomic-write';
import { namesIn } from '../../storage/files';
import { makePrivateFolder, nameFor, ownPath } from '../../storage/own-data';

/**
 * What was said in one chat, ready to be searched. The file is the chat's stamp and then a run of blocks. A block is two
 * lengths and two texts: some turns folded, and the same turns as they were written. A NUL ends each turn.
 */
export interface Block {
  readonly folded: Buffer;
  readonly original: () => Buffer;
}

export const TURN_END = '\0';
const FORMAT = 'search-1';
const BLOCK_CHARACTERS = 512 * 1024;
const HEADER_BYTES = 8;

function sealOf(stamp: string): string {
  return `${FORMAT} ${stamp}\n`;
}

const folders = new Map<string, string>();

function storeFolder(userData: string, storeId: string): string {
  const key = `${userData}\n${storeId}`;
  return folders.get(key) ?? folders.set(key, ownPath(userData, 'search', nameFor(storeId))).get(key)!;
}

export function searchDataPath(userData: string, storeId: string, id: string): string {
  return storeFolder(userData, storeId) + path.sep + nameFor(id);
}

/** A chat's search data in every store, those that have vanished too. */
export function searchDataOf(userData: string, id: string): string[] {
  const root = ownPath(userData, 'search');
  return namesIn(root)
    .map((store) => path.join(root, store, nameFor(id)))
    .filter((file) => fs.existsSync(file));
}

/** What was said in a chat must not outlive the chat and its copy. */
export function dropOtherSearchData(userData: string, storeId: string, keptIds: readonly string[]): void {
  const kept = new Set(keptIds.map(nameFor));
  const folder = storeFolder(userData, storeId);
  for (const name of namesIn(folder))
    if (!kept.has(name) && !name.startsWith('.')) fs.rmSync(path.join(folder, name), { force: true });
}

export function* blocksOf(transcript: Transcript): Generator<Block> {
  let text = '';
  const take = (): Block => {
    const said = text;
    text = '';
    return { folded: Buffer.from(fold(said)), original: () => Buffer.from(said) };
  };
  for (const turn of turnsOf(transcript, true)) {
    text += `${turn.prompt ?? ''}\n${answerOf(turn)}`.replaceAll(TURN_END, ' ') + TURN_END;
    if (text.length > BLOCK_CHARACTERS) yield take();
  }
  if (text !== '') yield take();
}

export function writeSearchData(file: string, stamp: string, blocks: Iterable<Block>): void {
  function* content(): Generator<Buffer | string> {
    yield sealOf(stamp);
    for (const { folded, original } of blocks) {
      const [header, text] = [Buffer.alloc(HEADER_BYTES), original()];
      header.writeUInt32LE(folded.length, 0);
      header.writeUInt32LE(text.length, 4);
      yield* [header, folded, text];
    }
  }
  makePrivateFolder(path.dirname(file));
  writeAtomically(file, content(), { durable: false });
}

/** Throws if the data is for another state of the chat, or is corrupt. */
export function* readSearchData(source: ByteSource, stamp: string): Generator<Block> {
  const seal = sealOf(stamp);
  const start = readRange(source, 0, Math.min(seal.length + HEADER_BYTES, source.size));
  if (start.toString('latin1', 0, seal.length) !== seal) throw new Error('The search data is stale.');
  for (let at = seal.length; at < source.size;) {
    const header = at === seal.length ? start.subarray(at) : readRange(source, at, at + HEADER_BYTES);
    const middle = at + HEADER_BYTES + header.readUInt32LE(0);
    const next = middle + header.readUInt32LE(4);
    if (next > source.size || next === middle) throw new Error('The search data is corrupt.');
    yield { folded: readRange(source, at + HEADER_BYTES, middle), original: () => readRange(source, middle, next) };
    at = next;
  }
}
