import { type ByteSource, readRange } from './byte-source';
import { JsonScanner } from './scanner';
import { isValidJson, type JsonNode, type Shape, TreeReader } from './tree';

const FIRST_BLOCK_BYTES = 4096;
const MAX_BLOCK_BYTES = 1024 * 1024;
const MAX_MARKER_BYTES = 256;

/** Where a marker next starts within a range, or the range's end. */
export function findMarker(source: ByteSource, marker: RegExp, start: number, end: number): number {
  // Blocks grow, so that the search costs about the distance to the match.
  for (let at = start, size = FIRST_BLOCK_BYTES; at < end; at += size, size = Math.min(size * 2, MAX_BLOCK_BYTES)) {
    const text = readRange(source, at, Math.min(at + size + MAX_MARKER_BYTES, end)).toString('latin1');
    const found = text.search(marker);
    if (found >= 0 && found < size) return at + found;
  }
  return end;
}

export interface Salvaged {
  readonly node: JsonNode;
  readonly bytes: number;
}

/**
 * The whole values in damaged bytes that start with a marker. A marker with a quote in it cannot match the user's
 * text, because quotes inside JSON strings are escaped.
 */
export function* salvageValues(
  source: ByteSource,
  { marker, shape }: { marker: RegExp; shape: Shape },
  start: number,
  end: number,
): Generator<Salvaged> {
  const scanner = new JsonScanner(source, start, end);
  for (let at = findMarker(source, marker, start, end); at < end;) {
    const reader = new TreeReader(scanner);
    scanner.seek(at);
    const isWhole = isValidJson(() => reader.read(shape));
    if (isWhole && reader.root) yield { node: reader.root, bytes: scanner.position - at };
    at = findMarker(source, marker, isWhole ? scanner.position : at + 1, end);
  }
}
