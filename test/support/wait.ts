import { setTimeout as sleep } from 'node:timers/promises';

/** Runs a check until it stops throwing, and returns its value. At the deadline its last failure is thrown. */
export async function eventually(check, timeout = 30_000) {
  const deadline = performance.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
