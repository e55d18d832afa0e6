/** The work cannot be done at this moment, and nothing was written. Trying later can succeed. */
export class NotNowError extends Error {
  override readonly name = 'NotNowError';
}

/** The input is past one of the limits in `limits.ts`. */
export class LimitError extends Error {
  override readonly name = 'LimitError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failure, such as `ENOENT`. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
