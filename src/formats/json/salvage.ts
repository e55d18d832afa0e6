import { type ByteSource, readRange } from './byte-source';
import { CLOSE_OBJECT } from './byte-tables';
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

export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export interface Salvaged extends Stretch {
  readonly node: JsonNode;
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
    if (isWhole && reader.root) yield { node: reader.root, start: at, end: scanner.position };
    at = findMarker(source, marker, isWhole ? scanner.position : at + 1, end);
  }
}

/** The whole members of objects in damaged bytes whose keys match a marker. */
export function* salvageMembers(
  source: ByteSource,
  marker: RegExp,
  { start, end }: Stretch,
): Generator<[key: string, value: JsonNode]> {
  for (let at = findMarker(source, marker, start, end); at < end; at = findMarker(source, marker, at + 1, end)) {
    const scanner = new JsonScanner(source, at, end);
    const reader = new TreeReader(scanner);
    let key = '';
    const isWhole = isValidJson(() => {
      key = scanner.readKey();
      reader.read(undefined);
      scanner.hasMore(CLOSE_OBJECT);
    });
    scanner.close();
    if (isWhole && reader.root) yield [key, reader.root];
  }
}

/** What lies before each salvaged value, and after the last. */
export function lostStretches(found: readonly Stretch[], start: number, end: number): Stretch[] {
  return [...found, { start: end }].map((next, n) => ({ start: found[n - 1]?.end ?? start, end: next.start }));
}

export function bytesIn(stretches: readonly Stretch[]): number {
  return stretches.reduce((bytes, { start, end }) => bytes + end - start, 0);
}
