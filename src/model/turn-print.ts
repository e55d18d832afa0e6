/** Enough of a turn to tell whether another version of the chat has all of it. */
export interface TurnPrint {
  readonly key: string;
  readonly prompt: string;
  readonly answer: string;
  /** How many tool calls and edits it has. */
  readonly actions: number;
}

/** What one version of a chat holds. */
export interface Prints {
  readonly turns: readonly TurnPrint[];
  /** The keys of the turns that its own file shows the user taking back. */
  readonly undone: ReadonlySet<string>;
}

/** Whether `held` is the same turn as `wanted`, with at least as much of its answer. */
export function covers(held: TurnPrint, wanted: TurnPrint): boolean {
  return (
    held.key === wanted.key &&
    held.prompt === wanted.prompt &&
    held.answer.startsWith(wanted.answer) &&
    held.actions >= wanted.actions
  );
}

/** Whether `held` has every one of these turns, in full and in order. */
export function contains(held: readonly TurnPrint[], wanted: readonly TurnPrint[]): boolean {
  let next = 0;
  return wanted.every((turn) => {
    while (next < held.length && !covers(held[next]!, turn)) next++;
    return next++ < held.length;
  });
}
