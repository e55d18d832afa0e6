/** One piece of an answer. All but `markdown` are shown folded, under their label. */
export interface Part {
  readonly kind: 'markdown' | 'reasoning' | 'tool' | 'edit' | 'error' | 'unknown';
  readonly label?: string;
  readonly text: string;
}

export interface Turn {
  /** Absent where a long run of work goes on from the turn before. */
  readonly prompt?: string;
  readonly at?: number;
  readonly parts: readonly Part[];
}

/** A chat whose turns are decoded one at a time, while its files are open. */
export interface Transcript {
  readonly length: number;
  /** The turns before which something was lost. `length` stands for the end. */
  readonly gaps: readonly number[];
  /** With `saidOnly`, tool calls, edits and reasoning may be left out, which is much faster. */
  turn(index: number, saidOnly?: boolean): Turn;
}

export const GAP_NOTE = 'Part of the chat is missing here, or could not be read.';

export function answerOf({ parts }: Turn): string {
  return parts.flatMap((part) => (part.kind === 'markdown' ? [part.text] : [])).join('\n');
}

export function* turnsOf(transcript: Transcript, saidOnly = false): Generator<Turn> {
  for (let index = 0; index < transcript.length; index++) yield transcript.turn(index, saidOnly);
}

/** A value as text for people: a string as it is, anything else as indented JSON. */
export function plainly(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value, undefined, 2) ?? '');
}
