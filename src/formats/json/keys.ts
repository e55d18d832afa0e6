const SLOTS = 1024;

const known: ({ readonly bytes: Buffer; readonly key: string } | undefined)[] = Array.from({ length: SLOTS });

/** The string between two positions, quotes included. A chat repeats a few keys endlessly, so each is decoded once. */
export function keyAt(bytes: Buffer, start: number, end: number): string {
  const length = end - start;
  const slot = (length * 131 + bytes[start + 1]! * 31 + bytes[end - 2]! * 7 + bytes[start + (length >> 1)]!) % SLOTS;
  const seen = known[slot];
  let same = 0;
  if (seen?.bytes.length === length) while (same < length && seen.bytes[same] === bytes[start + same]) same++;
  if (seen && same === length) return seen.key;
  const key = JSON.parse(bytes.toString('utf8', start, end)) as string;
  known[slot] = { bytes: Buffer.from(bytes.subarray(start, end)), key };
  return key;
}
