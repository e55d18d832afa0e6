import { setImmediate as nextTick } from 'node:timers/promises';

const SLICE_MS = 30;

let lastPause = performance.now();

/** Lets other calls on this thread through during long work, such as recording a pane in the middle of a scan. */
export async function pauseIfDue(): Promise<void> {
  if (performance.now() - lastPause < SLICE_MS) return;
  await nextTick();
  lastPause = performance.now();
}
