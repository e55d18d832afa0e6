import { LimitError } from '../../model/errors';
import { MAX_NESTING } from '../../model/limits';
import { type ByteSource, decodeRange } from './byte-source';
import {
  BACKSLASH,
  BYTE_ORDER_MARK,
  CLOSE_OBJECT,
  CLOSER_OFFSET,
  COLON,
  COMMA,
  DIGITS,
  ESCAPED,
  FALS,
  HEX_DIGITS,
  LINE_FEED,
  LOOKAHEAD,
  NULL,
  OPEN_ARRAY,
  OPEN_OBJECT,
  PAIR_STEPS,
  PLAIN,
  QUOTE,
  SHORT_ESCAPES,
  STATE_MASK,
  STOPPED,
  TRUE,
} from './byte-tables';
import { leaveWindow, takeWindow } from './windows';
import { keyAt } from './keys';

export const END = -1;

const WINDOW_BYTES = 128 * 1024;
/** Zeros after the window's last byte stop every loop, so that the loops need no bounds check. */
const PADDING = 16;

/** Thrown as one shared value: a badly damaged file can fail millions of times, and stack traces are slow. */
export const NOT_JSON = new SyntaxError('not valid JSON');

/** Shared by all scanners, since skipping a value runs to its end without calling out. */
const CLOSERS = new Uint8Array(MAX_NESTING);

/** Finds the boundaries of JSON values in bytes, in constant memory. It accepts exactly what `JSON.parse` accepts. */
export class JsonScanner {
  /** How many line feeds have been passed as white space. */
  lineBreaks = 0;
  /** How many values other than objects and arrays have been skipped as direct members of a skipped value. */
  shallowScalars = 0;

  private readonly bytes: Buffer;
  private readonly words: DataView;
  /** The position in the source of the window's first byte. */
  private base: number;
  private filled = 0;
  private at = 0;
  private end: number;

  constructor(
    readonly source: ByteSource,
    start = 0,
    end = source.size,
    windowBytes = WINDOW_BYTES,
  ) {
    this.bytes = takeWindow(Math.max(Math.min(windowBytes, end - start), LOOKAHEAD) + PADDING);
    this.words = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.base = start;
    this.end = end;
    this.slide(0);
  }

  /** Ends the scan, and leaves the window to the next scanner. */
  close(): void {
    leaveWindow(this.bytes);
  }

  get position(): number {
    return this.base + this.at;
  }

  seek(position: number): void {
    const index = position - this.base;
    this.at = index >= 0 && index <= this.filled ? index : this.slide(index);
  }

  /** Passes a byte-order mark, and says whether there was one. */
  acceptByteOrderMark(): boolean {
    const isThere = (this.words.getInt32(this.at, true) & 0xffffff) === BYTE_ORDER_MARK;
    if (isThere) this.at += 3;
    return isThere;
  }

  /** Passes white space and returns the next byte, or `END`. */
  peek(): number {
    this.at = this.space(this.at);
    return this.at < this.filled ? this.bytes[this.at]! : END;
  }

  /** Passes the next byte if it is this one. */
  accept(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  /** After a member of an object or array: whether another follows. If not, the closer is passed. */
  hasMore(closer: number): boolean {
    if (this.accept(COMMA)) return true;
    if (this.accept(closer)) return false;
    throw NOT_JSON;
  }

  readKey(): string {
    if (this.peek() !== QUOTE) throw NOT_JSON;
    const start = this.position;
    this.at = this.string(this.at + 1);
    const key = start < this.base ? String(this.decode(start)) : keyAt(this.bytes, start - this.base, this.at);
    if (!this.accept(COLON)) throw NOT_JSON;
    return key;
  }

  readValue(): unknown {
    this.peek();
    const start = this.position;
    this.skipValue();
    return this.decode(start);
  }

  skipValue(): void {
    const bytes = this.bytes;
    const closers = CLOSERS;
    let depth = 0;
    let i = this.at;
    for (;;) {
      i = this.space(i);
      const first = bytes[i]!;
      if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
        i = this.space(i + 1);
        if (bytes[i] !== first + CLOSER_OFFSET) {
          if (depth === MAX_NESTING) throw new LimitError(`its JSON is nested deeper than ${MAX_NESTING} levels`);
          closers[depth++] = first + CLOSER_OFFSET;
          if (first === OPEN_OBJECT) i = this.key(i);
          continue;
        }
        i++;
      } else {
        if (depth === 1) this.shallowScalars++;
        i = first === QUOTE ? this.string(i + 1) : this.scalar(i);
      }
      for (;;) {
        if (depth === 0) {
          this.at = i;
          return;
        }
        i = this.space(i);
        const next = bytes[i++];
        const closer = closers[depth - 1];
        if (next === COMMA) {
          if (closer === CLOSE_OBJECT) i = this.key(this.space(i));
          break;
        }
        if (next !== closer) throw NOT_JSON;
        depth--;
      }
    }
  }

  private decode(start: number): unknown {
    if (start < this.base) return decodeRange(this.source, start, this.position);
    return JSON.parse(this.bytes.toString('utf8', start - this.base, this.at));
  }

  /** Moves the window to start at index `i`, and returns that byte's new index. */
  private slide(i: number): number {
    this.base += i;
    const wanted = Math.min(this.bytes.length - PADDING, this.end - this.base);
    this.filled = this.source.read(this.bytes, wanted, this.base);
    if (this.filled < wanted) this.end = this.base + this.filled;
    this.bytes.fill(0, this.filled, this.filled + PADDING);
    return 0;
  }

  /** The index of byte `i` once the `length` bytes from it are in the window, as far as the source has them. */
  private ensure(i: number, length: number): number {
    return i + length > this.filled && this.base + this.filled < this.end ? this.slide(i) : i;
  }

  private space(i: number): number {
    return this.bytes[i]! > 0x20 ? i : this.longSpace(i);
  }

  private longSpace(start: number): number {
    const bytes = this.bytes;
    for (let i = start; ;) {
      const byte = bytes[i];
      if (byte === 0x20) {
        i++;
        while (this.words.getInt32(i, true) === 0x20202020) i += 4;
      } else if (byte === LINE_FEED) {
        i++;
        this.lineBreaks++;
      } else if (byte === 0x0d || byte === 0x09) {
        i++;
      } else {
        const moved = this.ensure(i, 1);
        if (moved === i) return i;
        i = moved;
      }
    }
  }

  private key(start: number): number {
    if (this.bytes[start] !== QUOTE) throw NOT_JSON;
    const i = this.space(this.string(start + 1));
    if (this.bytes[i] !== COLON) throw NOT_JSON;
    return i + 1;
  }

  private string(start: number): number {
    const { bytes, words } = this;
    for (let i = start; ;) {
      // Four bytes at a time: a byte's top bit is set here if it is a quote, a control character or a backslash.
      const word = words.getInt32(i, true);
      const stops = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
      if (stops === 0) {
        i += 4;
        continue;
      }
      i += (31 - Math.clz32(stops & -stops)) >> 3;
      const byte = bytes[i];
      if (byte === QUOTE) return i + 1;
      i = byte === BACKSLASH && SHORT_ESCAPES[bytes[i + 1]!] ? this.escapes(i + 2) : this.rareInString(i);
    }
  }

  /**
   * Passes text that is dense with escapes, eight bytes at a time and without a branch for each escape. It stops short
   * of anything else, at a byte that is not part of an escape.
   */
  private escapes(start: number): number {
    const words = this.words;
    const steps = PAIR_STEPS;
    let state = PLAIN;
    for (let i = start; ; i += 8) {
      const low = words.getInt32(i, true);
      const high = words.getInt32(i + 4, true);
      let next = (steps[low & 0xffff]! >> state) & STATE_MASK;
      next = (steps[low >>> 16]! >> next) & STATE_MASK;
      next = (steps[high & 0xffff]! >> next) & STATE_MASK;
      next = (steps[high >>> 16]! >> next) & STATE_MASK;
      if (next === STOPPED) return state === ESCAPED ? i - 1 : i;
      state = next;
    }
  }

  /** A `\u` escape, the edge of the window, or damage. */
  private rareInString(start: number): number {
    const bytes = this.bytes;
    const i = this.ensure(start, LOOKAHEAD);
    if (i !== start) return i;
    const isUnicodeEscape =
      bytes[i] === BACKSLASH &&
      bytes[i + 1] === 0x75 &&
      HEX_DIGITS[bytes[i + 2]!]! & HEX_DIGITS[bytes[i + 3]!]! & HEX_DIGITS[bytes[i + 4]!]! & HEX_DIGITS[bytes[i + 5]!]!;
    if (!isUnicodeEscape) throw NOT_JSON;
    return i + LOOKAHEAD;
  }

  private scalar(start: number): number {
    const bytes = this.bytes;
    let i = this.ensure(start, LOOKAHEAD);
    const word = this.words.getInt32(i, true);
    if (word === TRUE || word === NULL) return i + 4;
    if (word === FALS && bytes[i + 4] === 0x65) return i + 5;

    if (bytes[i] === 0x2d) i++;
    i = bytes[i] === 0x30 ? i + 1 : this.digits(i);
    if (bytes[i] === 0x2e) i = this.digits(i + 1);
    if (bytes[i] === 0x65 || bytes[i] === 0x45) {
      i = this.ensure(i + 1, 1);
      i = this.digits(bytes[i] === 0x2b || bytes[i] === 0x2d ? i + 1 : i);
    }
    return i;
  }

  private digits(start: number): number {
    let i = this.ensure(start, 1);
    if (!DIGITS[this.bytes[i]!]) throw NOT_JSON;
    do i = this.ensure(i + 1, 1);
    while (DIGITS[this.bytes[i]!]);
    return i;
  }
}
