import type { Chat } from './chat';

const SNIPPET_BEFORE = 40;
const SNIPPET_LENGTH = 160;

export interface Hit {
  readonly chat: Chat;
  /** The turn that matches, or 0 if only the title does. */
  readonly turn: number;
  readonly snippet: string;
}

/**
 * Text in a form that is equal for every letter case and for every way of composing a character. Going through upper
 * case joins ß with ss; the final sigma and the Turkish dotted I need a step of their own.
 */
export function fold(text: string): string {
  return text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ').replaceAll('i\u0307', 'i');
}

/** The stretch of a text around a folded term. Folding keeps lines, so only the place within the line is a guess. */
export function snippetAround(text: string, folded: string, term: string): string {
  const before = folded.slice(0, Math.max(folded.indexOf(term), 0)).split('\n');
  const line = text.split('\n', before.length).at(-1) ?? '';
  const start = Math.max(Math.min(before.at(-1)?.length ?? 0, line.length) - SNIPPET_BEFORE, 0);
  const end = start + SNIPPET_LENGTH;
  return (
    (start > 0 ? '…' : '') +
    line
      .slice(start, end)
      .replace(/^\p{Cs}|\p{Cs}$/gu, '')
      .trim() +
    (end < line.length ? '…' : '')
  );
}
