import fs from 'node:fs';
import { type ByteSource, chunksOf, decodeText } from '../formats/json/byte-source';
import type { ChatFile } from '../model/chat';
import { codeOf } from '../model/errors';
import { loadCrypto } from './on-demand';

export interface OpenFile extends ByteSource {
  close(): void;
}

/** Runs a read, with undefined for a path that is not there. Every other failure is thrown. */
export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function describeFile(path: string): ChatFile | undefined {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  return stats && fileOf(path, stats);
}

export function fileOf(path: string, { size, mtimeMs, ctimeMs, ino }: fs.Stats): ChatFile {
  return {
    path,
    size,
    modified: Math.floor(mtimeMs),
    stamp: `${ino}:${size}:${microseconds(mtimeMs)}:${microseconds(ctimeMs)}`,
  };
}

/** Whole numbers turn into text several times faster than fractions. */
function microseconds(ms: number): string {
  return `${Math.floor(ms / 1000)}.${Math.floor((ms % 1000) * 1000)}`;
}

export function namesIn(folder: string): string[] {
  return unlessMissing(() => fs.readdirSync(folder)) ?? [];
}

export function openFile(path: string): OpenFile {
  // Opening a pipe would otherwise wait for a writer for ever.
  const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  const stats = fs.fstatSync(descriptor);
  if (!stats.isFile()) {
    fs.closeSync(descriptor);
    throw new Error(`${path} is not a regular file`);
  }
  return {
    size: stats.size,
    read: (target, length, position) => fs.readSync(descriptor, target, 0, length, position),
    close: () => fs.closeSync(descriptor),
  };
}

/** Keeps every file that `work` opens available until it returns, since slices read from their file lazily. */
export function withFiles<T>(work: (open: (path: string) => ByteSource, close: (path: string) => void) => T): T {
  const files = new Map<OpenFile, string>();
  const open = (path: string) => {
    const file = openFile(path);
    files.set(file, path);
    return file;
  };
  const close = (path?: string) => {
    for (const [file, itsPath] of files) if ((path ?? itsPath) === itsPath && files.delete(file)) file.close();
  };
  try {
    return work(open, close);
  } finally {
    close();
  }
}

export function readText(path: string): string | undefined {
  return unlessMissing(() => withFiles((open) => decodeText(open(path))));
}

export function digestOf(chunks: Iterable<Uint8Array | string>): string {
  const hash = loadCrypto().createHash('sha256');
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest('hex');
}

export function digestOfFile(path: string): string | undefined {
  return unlessMissing(() => withFiles((open) => digestOf(chunksOf(open(path)))));
}
