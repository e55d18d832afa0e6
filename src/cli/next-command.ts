import type { Session } from './session';

function quoted(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Ends the output with a command to type, aimed at the same editor as this one. */
export function suggest({ options, terminal, names }: Session, purpose: string, words: readonly string[]): void {
  const folder = options['user-data-dir'];
  const editor =
    folder === undefined ? (options.insiders ? ['--insiders'] : []) : ['--user-data-dir', names.place(folder) ?? 'DIR'];
  terminal.say(`${purpose}:`, { text: ['chat-rescue', ...words, ...editor].map(quoted).join(' '), colour: 'bold' });
}
