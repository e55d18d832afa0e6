/** Fresh memory costs a page fault for every 4 KB, which is about as much as reading those bytes. */
let spare: ArrayBufferLike | undefined;

export function takeWindow(size: number): Buffer {
  if (!spare || size > spare.byteLength || size < Buffer.poolSize) return Buffer.allocUnsafe(size);
  const window = Buffer.from(spare, 0, size);
  spare = undefined;
  return window;
}

/** A small buffer is a piece of Node's shared pool, and is not ours to hand on. */
export function leaveWindow({ buffer, length }: Buffer): void {
  if (length >= Buffer.poolSize && buffer.byteLength > (spare?.byteLength ?? 0)) spare = buffer;
}
