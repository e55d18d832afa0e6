import type { Chat } from '../../model/chat';
import { SOURCE_NAMES } from '../../model/store';
import { GAP_NOTE, type Part, type Transcript } from '../../model/transcript';
import { printable } from '../../model/wording';

const GAP = `> *${GAP_NOTE}*\n\n`;

function escaped(text: string): string {
  return printable(text).replace(/[&<>[\]\\`*_]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/** A fence that nothing inside it can close. */
function fenced(text: string): string {
  const longest = Array.from(text.matchAll(/`{3,}/g)).reduce((length, [run]) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}

/** An answer that was cut off inside a code block would swallow every turn after it. */
function closed(markdown: string): string {
  let open: string | undefined;
  for (const [, fence = '', rest] of markdown.matchAll(/^ {0,3}(`{3,}|~{3,})([^`\n]*)$/gm)) {
    if (open === undefined) open = fence;
    else if (fence.startsWith(open) && rest?.trim() === '') open = undefined;
  }
  return open === undefined ? markdown : `${markdown}\n${open}`;
}

function partAsMarkdown({ kind, label = '', text }: Part): string {
  if (kind === 'markdown') return closed(text);
  if (text === '') return `*${escaped(label)}*`;
  return `<details><summary>${escaped(label)}</summary>\n\n${fenced(text)}\n\n</details>`;
}

export function* asMarkdown(chat: Chat, transcript: Transcript): Generator<string> {
  const date = new Date(chat.lastMessageDate).toJSON() as string | null;
  yield `# ${printable(chat.title).replace(/[<[]/g, '\\$&')}\n\n${[SOURCE_NAMES[chat.source], escaped(chat.id), date].filter(Boolean).join(' · ')}\n\n`;
  for (let index = 0; index < transcript.length; index++) {
    const { prompt, parts } = transcript.turn(index);
    if (transcript.gaps.includes(index)) yield GAP;
    if (prompt !== undefined) yield `## You\n\n${closed(prompt)}\n\n## Assistant\n\n`;
    for (const part of parts) yield `${partAsMarkdown(part)}\n\n`;
  }
  if (transcript.gaps.includes(transcript.length)) yield GAP;
}
