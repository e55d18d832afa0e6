import { NotNowError } from '../model/errors';
import type { Obstacle } from '../model/plan';

export const EXIT = { done: 0, failed: 1, usage: 2, notNow: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export class UsageError extends Error {}

export function exitCodeOfError(error: unknown): ExitCode {
  if (error instanceof UsageError) return EXIT.usage;
  return error instanceof NotNowError ? EXIT.notNow : EXIT.failed;
}

export function exitCodeOfObstacles(obstacles: readonly Obstacle[]): ExitCode {
  if (obstacles.length === 0) return EXIT.done;
  return obstacles.every(({ kind }) => kind === 'not-now') ? EXIT.notNow : EXIT.failed;
}
