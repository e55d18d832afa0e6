import { LimitError } from '../../model/errors';
import { MAX_VALUE_BYTES } from '../../model/limits';
import { byteSize } from '../../model/wording';

/** Bytes that can be read from any position: an open file, or memory. */
export interface ByteSource {
  readonly size: number;
  /** Fills the start of `target` and returns how many bytes it got, fewer than `length` only at the end. */
  read(target: Buffer, length: number, position: number): number;
}

const CHUNK_BYTES = 1024 * 1024;

export function memorySource(bytes: Buffer): ByteSource {
  return {
    size: bytes.length,
    read: (target, length, position) => bytes.copy(target, 0, position, position + length),
  };
}

export function readRange(source: ByteSource, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(end - start);
  if (source.read(bytes, bytes.length, start) < bytes.length)
    throw new Error('the file shrank while it was being read');
  return bytes;
}

export function* chunksOf(source: ByteSource, start = 0, end = source.size): Generator<Buffer> {
  for (let at = start; at < end; at += CHUNK_BYTES) yield readRange(source, at, Math.min(at + CHUNK_BYTES, end));
}

/** A small file as text, without a byte-order mark. */
export function decodeText(source: ByteSource): string {
  if (source.size > MAX_VALUE_BYTES)
    throw new LimitError(`a file that should be small is larger than ${byteSize(MAX_VALUE_BYTES)}`);
  return new TextDecoder().decode(readRange(source, 0, source.size));
}

export function decodeRange(source: ByteSource, start: number, end: number): unknown {
  if (end - start > MAX_VALUE_BYTES) throw new LimitError(`one value is larger than ${byteSize(MAX_VALUE_BYTES)}`);
  return JSON.parse(readRange(source, start, end).toString());
}
