import type { Damage } from '../../model/damage';
import { type ByteSource, readRange } from '../json/byte-source';
import { findMarker } from '../json/salvage';
import { CLOSE_OBJECT, OPEN_OBJECT } from '../json/byte-tables';
import { END, JsonScanner, NOT_JSON } from '../json/scanner';
import { isValidJson, type JsonNode, TreeReader } from '../json/tree';
import { type Path, SESSION_SHAPE, shapeAt } from './shape';

export const REPLACE = 0;
export const SET = 1;
export const PUSH = 2;
export const UNSET = 3;

export interface LogEntry {
  kind?: unknown;
  path?: Path;
  /** The length that a push first gives its array. */
  length?: unknown;
  value?: TreeReader;
}

export type LogItem =
  | { readonly type: 'entry'; readonly entry: LogEntry }
  | { readonly type: 'torn'; readonly entry: LogEntry; readonly start: number; readonly end: number }
  | { readonly type: 'fault'; readonly damage: Damage };

const ENTRY_START = /\n\{|\{ ?"kind" ?: ?[0-3] ?, ?"[kv]"/;
const MAX_GAP_BYTES = 65_536;

/** Splits a chat log into its entries, and carries on after bytes that hold none. */
export function* readLogItems(source: ByteSource): Generator<LogItem> {
  const scanner = new JsonScanner(source);
  if (scanner.acceptByteOrderMark()) yield { type: 'fault', damage: 'byte-order-mark' };

  for (let afterEntry = false; ;) {
    const gap = passGap(scanner);
    const atEnd = scanner.peek() === END;
    const damage = judgeGap(gap, afterEntry, atEnd);
    if (atEnd) {
      if (damage) yield { type: 'fault', damage };
      return scanner.close();
    }

    const { position: start, lineBreaks } = scanner;
    const entry: LogEntry = {};
    afterEntry = readEntry(scanner, entry);
    if (afterEntry) {
      if (damage || scanner.lineBreaks > lineBreaks) yield { type: 'fault', damage: 'bad-line-breaks' };
      yield { type: 'entry', entry };
    } else {
      const end = findNextEntry(scanner, start + 1);
      // Read it again up to the tear: the first attempt may have taken the next entry for a value of this one.
      const partial: LogEntry = {};
      readEntry(new JsonScanner(source, start, end), partial);
      yield { type: 'torn', entry: partial, start, end };
      scanner.seek(end);
    }
  }
}

export function valueOfEntry(entry: LogEntry): JsonNode | undefined {
  return entry.value?.root;
}

function readEntry(scanner: JsonScanner, entry: LogEntry): boolean {
  return isValidJson(() => {
    if (!scanner.accept(OPEN_OBJECT)) throw NOT_JSON;
    do {
      const key = scanner.readKey();
      if (key === 'v') {
        entry.value = new TreeReader(scanner);
        entry.value.read(entry.path ? shapeAt(entry.path) : SESSION_SHAPE);
        continue;
      }
      const value = scanner.readValue();
      if (key === 'kind') entry.kind = value;
      else if (key === 'i') entry.length = value;
      else if (key === 'k' && isPath(value)) entry.path = value;
    } while (scanner.hasMore(CLOSE_OBJECT));
  });
}

function isPath(value: unknown): value is Path {
  return Array.isArray(value) && value.every((key) => typeof key === 'string' || typeof key === 'number');
}

/** The white space before the next entry. */
function passGap(scanner: JsonScanner): string {
  const { position: start, lineBreaks } = scanner;
  scanner.peek();
  const length = scanner.position - start;
  if (length === scanner.lineBreaks - lineBreaks) return length === 0 ? '' : '\n';
  return readRange(scanner.source, start, start + Math.min(length, MAX_GAP_BYTES)).toString();
}

/** VS Code parses every line that has any bytes, so a line of spaces or a lone carriage return fails the file. */
function judgeGap(gap: string, afterEntry: boolean, atEnd: boolean): Damage | undefined {
  const lines = gap.split('\n');
  if (afterEntry && lines.length === 1) return atEnd ? 'no-final-newline' : 'bad-line-breaks';
  return lines.slice(afterEntry ? 1 : 0, atEnd ? undefined : -1).some(Boolean) ? 'bad-line-breaks' : undefined;
}

function findNextEntry(scanner: JsonScanner, from: number): number {
  const { source } = scanner;
  for (let at = from; ; at++) {
    at = findMarker(source, ENTRY_START, at, source.size);
    if (at === source.size) return at;
    scanner.seek(at);
    const startsLine = passGap(scanner) !== '';
    // In mid-line, a nested object that looks like an entry gives itself away by the comma or bracket after it.
    if (startsLine || (readEntry(scanner, {}) && [OPEN_OBJECT, END, 0].includes(scanner.peek()))) return at;
  }
}
