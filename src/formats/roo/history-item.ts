import { asFields, asList, asNumber, asText, type Fields, parseJson } from '../../model/values';
import { isResumePrompt, type Message, textOf } from './messages';

/** "Task #1 (Incomplete)" and "Task #1 (No messages)", in any of Roo's languages. */
const PLACEHOLDER = /^[^\n\d]{0,20}[#№] ?\d+ ?[(（][^\n]{1,40}[)）]$/;

export function promptIn(item: Fields | undefined): string | undefined {
  const task = asText(item?.task);
  return task && !PLACEHOLDER.test(task) ? task : undefined;
}

export function isSoundItem(item: Fields | undefined, id: string, prompt: string): boolean {
  return (
    item?.id === id && asNumber(item.ts) !== undefined && (promptIn(item) !== undefined || item.task === prompt.trim())
  );
}

export function lastActivity(messages: readonly Message[]): number | undefined {
  return messages.findLast((message) => !isResumePrompt(message))?.ts || undefined;
}

/** The item that Roo would write for these messages. Links to subtasks and other fields of `known` are kept. */
export function rebuildItem(id: string, messages: readonly Message[], known: Fields): Fields {
  const requests = messages
    .filter(({ kind }) => kind === 'say:api_req_started')
    .map((message) => asFields(parseJson(textOf(message))));
  const total = (field: string, knownAs = field) =>
    requests.reduce((sum, request) => sum + (asNumber(request[field]) ?? 0), 0) || (asNumber(known[knownAs]) ?? 0);
  return {
    ...known,
    id,
    number: asNumber(known.number) ?? 1,
    ts: lastActivity(messages) ?? known.ts,
    task: textOf(messages[0]).trim(),
    tokensIn: total('tokensIn'),
    tokensOut: total('tokensOut'),
    cacheWrites: total('cacheWrites'),
    cacheReads: total('cacheReads'),
    totalCost: total('cost', 'totalCost'),
  };
}

/** The ids in Roo's `taskHistory`, from its global state or its API. */
export function idsInHistory(state: unknown): string[] {
  return asList(asFields(state).taskHistory).flatMap((item) => asText(asFields(item).id) ?? []);
}
