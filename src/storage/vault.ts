import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { type ByteSource, chunksOf } from '../formats/json/byte-source';
import { writeAtomically } from './atomic-write';
import { digestOf, unlessMissing } from './files';
import { makePrivateFolder, ownPath } from './own-data';
import { loadZlib } from './on-demand';

const FASTEST = 1;

const PartSchema = v.object({ digest: v.pipe(v.string(), v.regex(/^[\da-f]{64}$/)), size: v.number() });

/** A file in the vault: its parts in order, each a gzip file named after the SHA-256 of its contents. */
export const KeptSchema = v.array(PartSchema);
export type Kept = v.InferOutput<typeof KeptSchema>;
export type Part = Kept[number];

export function vaultPath(userData: string, ...parts: string[]): string {
  return ownPath(userData, 'store', ...parts);
}

export function partPath(userData: string, digest: string): string {
  return vaultPath(userData, 'parts', `${digest}.gz`);
}

export function sizeOf(kept: Kept): number {
  return kept.reduce((size, part) => size + part.size, 0);
}

/** Keeps the bytes from `start` on. The caller holds the write lock until a record refers to them. */
export function keepBytes(userData: string, source: ByteSource, start = 0): Kept {
  return Array.from(chunksOf(source, start), (bytes) => {
    const part = { digest: digestOf([bytes]), size: bytes.length };
    if (!tryReadPart(userData, part)) {
      const file = partPath(userData, part.digest);
      makePrivateFolder(path.dirname(file));
      writeAtomically(file, [loadZlib().gzipSync(bytes, { level: FASTEST })]);
    }
    return part;
  });
}

export function isComplete(userData: string, kept: Kept): boolean {
  return kept.every(({ digest }) => fs.existsSync(partPath(userData, digest)));
}

export function* readKept(userData: string, kept: Kept): Generator<Buffer> {
  for (const part of kept) yield readPart(userData, part);
}

/** A kept file as a source for the scanner, holding one part in memory at a time. */
export function keptSource(userData: string, kept: Kept): ByteSource {
  let size = 0;
  const parts = kept.map((part) => ({ ...part, start: (size += part.size) - part.size }));
  let loaded: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };
  const partAt = (position: number) => {
    if (position < loaded.start || position >= loaded.start + loaded.bytes.length) {
      const part = parts.findLast(({ start }) => start <= position)!;
      loaded = { start: part.start, bytes: readPart(userData, part) };
    }
    return loaded;
  };
  return {
    size,
    read(target, length, position) {
      const end = Math.min(position + length, size);
      let at = position;
      while (at < end) {
        const { start, bytes } = partAt(at);
        at += bytes.copy(target, at - position, at - start, Math.min(end - start, bytes.length));
      }
      return at - position;
    },
  };
}

function readPart(userData: string, part: Part): Buffer {
  const bytes = tryReadPart(userData, part);
  if (!bytes) throw new Error(`The copy in ${partPath(userData, part.digest)} is missing or corrupt.`);
  return bytes;
}

function tryReadPart(userData: string, { digest, size }: Part): Buffer | undefined {
  const compressed = unlessMissing(() => fs.readFileSync(partPath(userData, digest)));
  if (!compressed) return undefined;
  try {
    const bytes = loadZlib().gunzipSync(compressed, { maxOutputLength: size });
    return digestOf([bytes]) === digest ? bytes : undefined;
  } catch {
    return undefined;
  }
}
