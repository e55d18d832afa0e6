import { asFields, asList, asNumber, asText, type Fields } from '../../model/values';
import { type JsonObject, valueOf } from '../json/tree';
import { type Message, newMessage } from './messages';

export const MODEL_MESSAGE_START = /\{\s{0,64}"role"\s?:/;

const USER_WORDS = /<(user_message|task|feedback|answer)>\n?([\s\S]*?)\n?<\/\1>/g;
const SUBTASK_RESULT = /^Subtask \S+ completed\.\s+Result:\n([\s\S]*)$/;

/** A message that the user saw, made again from what the model saw. */
export interface Rebuilt {
  readonly message: Message;
  /** When the model's previous message was stored. The original of this one was shown after that. */
  readonly notBefore: number;
}

type Said = readonly [kind: string, text: string];

function blocksOf(content: unknown): Fields[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : asList(content).map(asFields);
}

function textsOf(content: unknown): string[] {
  return blocksOf(content).flatMap((block) =>
    block.type === 'tool_result' ? textsOf(block.content) : (asText(block.text) ?? []),
  );
}

function saidByUser(content: unknown): Said[] {
  return textsOf(content).flatMap((text): Said[] => {
    const result = SUBTASK_RESULT.exec(text)?.[1];
    if (result !== undefined) return [['say:subtask_result', result]];
    // A file that a tool has read can hold the same tags, but never at the start of the tool's result.
    if (!/^[^\n]{0,200}\n?<(?:user_message|task|feedback|answer)>/.test(text)) return [];
    return Array.from(text.matchAll(USER_WORDS), (match) => ['say:user_feedback', match[2] ?? '']);
  });
}

function saidByModel(content: unknown): Said[] {
  return blocksOf(content).flatMap((block): Said[] => {
    const input = asFields(block.input);
    if (block.type === 'text') return [['say:text', asText(block.text) ?? '']];
    if (block.type === 'reasoning' || block.type === 'thinking')
      return [['say:reasoning', asText(block.text ?? block.thinking) ?? '']];
    if (block.type !== 'tool_use') return [];
    if (block.name === 'attempt_completion') return [['say:completion_result', asText(input.result) ?? '']];
    if (block.name === 'ask_followup_question') return [['say:text', asText(input.question) ?? '']];
    // As plain text, never as a request for approval that a click could grant again.
    return [['say:text', `*Used ${asText(block.name)}* ${asText(input.path ?? input.command) ?? ''}`.trim()]];
  });
}

/** @param start The time to count from, for a history whose messages have none. */
export function rebuildMessages(history: readonly JsonObject[], start: number): Rebuilt[] {
  const rebuilt: Rebuilt[] = [];
  let [ts, notBefore] = [0, 0];
  for (const entry of history) {
    if (valueOf(entry.get('isSummary')) || valueOf(entry.get('isTruncationMarker'))) continue;
    const stored = asNumber(valueOf(entry.get('ts'))) ?? (ts || start);
    const content = valueOf(entry.get('content'));
    const said = valueOf(entry.get('role')) === 'user' ? saidByUser(content) : saidByModel(content);
    for (const [kind, text] of said.filter(([, text]) => text.trim() !== '')) {
      // Roo's page tells messages apart by their time.
      ts = Math.max(stored, ts + 1);
      const isPrompt = rebuilt.length === 0 && kind === 'say:user_feedback';
      rebuilt.push({ message: newMessage(ts, isPrompt ? 'say:text' : kind, text), notBefore });
    }
    notBefore = stored;
  }
  return rebuilt;
}

/** The folder and the mode that Roo told the model about. */
export function environmentOf(history: readonly JsonObject[]): { workspace?: string; mode?: string } {
  const detailsOf = (entry: JsonObject | undefined) =>
    textsOf(valueOf(entry?.get('content'))).find((text) => text.startsWith('<environment_details>')) ?? '';
  const fromUser = history.filter((entry) => valueOf(entry.get('role')) === 'user');
  return {
    workspace: /^# Current Work(?:space|ing) Directory \((.*)\) Files$/m.exec(detailsOf(fromUser[0]))?.[1],
    mode: /<slug>(.*?)<\/slug>/.exec(detailsOf(fromUser.at(-1)))?.[1],
  };
}
