import { setTimeout as sleep } from 'node:timers/promises';
import type * as vscode from 'vscode';

/** The first value that `find` gives, now or after one of the events. Undefined if none comes in time. */
export function whenFound<T>(
  find: () => T | undefined,
  events: readonly vscode.Event<unknown>[],
  patienceMs: number,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const finish = (value: T | undefined) => {
      clearTimeout(timer);
      for (const listener of listeners) listener.dispose();
      resolve(value);
    };
    const look = () => {
      const value = find();
      if (value !== undefined) finish(value);
    };
    const timer = setTimeout(() => finish(find()), patienceMs);
    const listeners = events.map((event) => event(look));
    look();
  });
}

const POLL_MS = 15;

/** Whether a condition that no event announces comes true in time. It polls, so it is only for an answer that is due. */
export async function becomesTrue(condition: () => boolean | Promise<boolean>, patienceMs: number): Promise<boolean> {
  const deadline = performance.now() + patienceMs;
  while (!(await condition())) {
    if (performance.now() >= deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}
