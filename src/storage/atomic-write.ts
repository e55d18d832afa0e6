import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../model/errors';
import { namesIn } from './files';
import { isAlive } from './processes';
import { loadCrypto } from './on-demand';

export type Content = Iterable<Uint8Array | string>;

export interface WriteOptions {
  /** The file whose mode and owner to take. Without one, the file is private to the user. */
  readonly like?: Pick<fs.Stats, 'mode' | 'uid' | 'gid'>;
  /** False for data that can be made again, where waiting for the disk is not worth it. */
  readonly durable?: boolean;
  /** Runs once the new bytes are safely on disk, and can still call the write off by throwing. */
  readonly beforeRename?: (digest: string) => void;
  /** Runs directly before each attempt to rename. */
  readonly lastCheck?: () => void;
}

const TEMPORARY_NAME = /^\.chat-rescue-(\d+)-[\da-f-]+\.tmp$/;
const BATCH_BYTES = 256 * 1024;
/** On Windows a virus scanner or an indexer holds a new file for a moment. */
const BUSY_CODES: ReadonlySet<unknown> = new Set(['EBUSY', 'EPERM']);
const BUSY_WAITS_MS = [20, 50, 100, 200, 400, 800];

/** After this, or after a failure or a kill at any point, the file holds all of its old bytes or all of the new. */
export function writeAtomically(target: string, content: Content, options: WriteOptions = {}): void {
  const { durable = true } = options;
  const folder = path.dirname(target);
  const temporary = path.join(folder, `.chat-rescue-${process.pid}-${loadCrypto().randomUUID()}.tmp`);
  try {
    const digest = writeNewFile(temporary, content, options.like, durable);
    options.beforeRename?.(digest);
    whileBusy(() => {
      options.lastCheck?.();
      fs.renameSync(temporary, target);
    });
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
  if (durable) syncFolder(folder);
}

/** Removes the temporary files that killed writers left in a folder. */
export function clearStrayFiles(folder: string): void {
  for (const name of namesIn(folder)) {
    const writer = TEMPORARY_NAME.exec(name)?.[1];
    if (writer && !isAlive(Number(writer))) fs.rmSync(path.join(folder, name), { force: true });
  }
}

export function whileBusy(attempt: () => void): void {
  for (const wait of BUSY_WAITS_MS) {
    try {
      return attempt();
    } catch (error) {
      if (!BUSY_CODES.has(codeOf(error))) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
    }
  }
  attempt();
}

function writeNewFile(file: string, content: Content, like: WriteOptions['like'], durable: boolean): string {
  const hash = loadCrypto().createHash('sha256');
  const descriptor = fs.openSync(file, 'wx', 0o600);
  try {
    if (like) fs.fchmodSync(descriptor, like.mode & 0o777);
    if (like && process.getuid?.() === 0) fs.fchownSync(descriptor, like.uid, like.gid);
    for (const batch of inBatches(content)) {
      hash.update(batch);
      fs.writeFileSync(descriptor, batch);
    }
    if (durable) fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
  return hash.digest('hex');
}

function* inBatches(content: Content): Generator<Uint8Array> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  for (const chunk of content) {
    const piece = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    pieces.push(piece);
    size += piece.length;
    if (size < BATCH_BYTES) continue;
    yield pieces.length === 1 ? piece : Buffer.concat(pieces);
    [pieces, size] = [[], 0];
  }
  yield Buffer.concat(pieces);
}

function syncFolder(folder: string): void {
  // Windows cannot open a folder, and its file system journals the rename by itself.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
