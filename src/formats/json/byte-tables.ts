// The numbers come first, in a module without imports, because only then does esbuild inline them in the hot loops.
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const BACKSLASH = 0x5c;
export const COLON = 0x3a;
export const BYTE_ORDER_MARK = 0xbfbbef;
export const LINE_FEED = 0x0a;
/** From an opening bracket or brace to the one that closes it. */
export const CLOSER_OFFSET = 2;
/** The first four letters of each, as little-endian words. */
export const TRUE = 0x65757274;
export const NULL = 0x6c6c756e;
export const FALS = 0x736c6166;
/** The longest token that is checked in one piece: a `\uXXXX` escape. */
export const LOOKAHEAD = 6;

/** The states of reading a string. Each is also the shift that finds its successor in an entry of `PAIR_STEPS`. */
export const STOPPED = 0;
export const PLAIN = 2;
export const ESCAPED = 4;
export const STATE_MASK = 6;

function byteSet(members: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const byte of Buffer.from(members)) set[byte] = 1;
  return set;
}

export const SHORT_ESCAPES = byteSet('"\\/bfnrt');
export const HEX_DIGITS = byteSet('0123456789abcdefABCDEF');
export const DIGITS = byteSet('0123456789');

function step(state: number, byte: number): number {
  if (state === ESCAPED) return SHORT_ESCAPES[byte] ? PLAIN : STOPPED;
  if (state === STOPPED || byte < 0x20 || byte === QUOTE) return STOPPED;
  return byte === BACKSLASH ? ESCAPED : PLAIN;
}

/** For any two bytes of a string, the first in the low half of the index: where each state is after them. */
export const PAIR_STEPS = new Uint8Array(256 * 256);

// Second bytes that act alike share a row, which keeps this off the start-up time.
const rows = new Map<number, Uint8Array>();
for (let second = 0; second < 256; second++) {
  const effect = step(PLAIN, second) | (step(ESCAPED, second) << 4);
  const after = (state: number, first: number) => step(step(state, first), second) << state;
  if (!rows.has(effect))
    rows.set(
      effect,
      new Uint8Array(256).map((_, first) => after(PLAIN, first) | after(ESCAPED, first)),
    );
  PAIR_STEPS.set(rows.get(effect)!, second * 256);
}
