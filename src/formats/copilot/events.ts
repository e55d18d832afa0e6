import { type Part, plainly, type Transcript } from '../../model/transcript';
import { asFields, asList, asText, type Fields } from '../../model/values';
import type { ByteSource } from '../json/byte-source';
import { findMarker } from '../json/salvage';
import { END, JsonScanner } from '../json/scanner';
import { fieldsOf, isValidJson, type JsonObject, objectShape, TreeReader, valueOf } from '../json/tree';

const EVENT_SHAPE = objectShape({});

interface Event {
  readonly type: string | undefined;
  readonly fields: JsonObject;
}

/** Copilot's record of a chat, as its agent host, its command line and its transcripts all write it. */
export interface EventLog extends Transcript {
  readonly folder: string | undefined;
}

export function readEventLog(source: ByteSource): EventLog {
  const turns: Event[][] = [];
  const gaps = new Set<number>();
  let folder: string | undefined;
  for (const event of readEvents(source)) {
    if (!event) gaps.add(turns.length);
    else if (event.type === 'session.start') folder ??= asText(asFields(dataOf(event).context).cwd);
    else if (event.fields.has('agentId')) continue;
    else if (isPrompt(event)) turns.push([event]);
    // A transcript often starts after the first prompt.
    else if (turns.length === 0 && event.type === 'assistant.message') turns.push([event]);
    else turns.at(-1)?.push(event);
  }
  return {
    folder,
    length: turns.length,
    gaps: [...gaps],
    turn(index, saidOnly) {
      const events = turns[index] ?? [];
      const [first] = events;
      return {
        prompt: first?.type === 'user.message' ? (asText(dataOf(first).content) ?? '') : undefined,
        at: Date.parse(asText(valueOf(first?.fields.get('timestamp'))) ?? '') || undefined,
        parts: partsOf(events.filter(({ type }) => !saidOnly || type === 'assistant.message')),
      };
    },
  };
}

/** Yields undefined for a line that is torn. */
function* readEvents(source: ByteSource): Generator<Event | undefined> {
  const scanner = new JsonScanner(source);
  scanner.acceptByteOrderMark();
  while (scanner.peek() !== END) {
    const start = scanner.position;
    const reader = new TreeReader(scanner);
    if (isValidJson(() => reader.read(EVENT_SHAPE)) && reader.root instanceof Map) {
      yield { type: asText(valueOf(reader.root.get('type'))), fields: reader.root };
    } else {
      yield undefined;
      scanner.seek(findMarker(source, /\n/, start, source.size));
    }
  }
}

function dataOf({ fields }: Event): Fields {
  return asFields(valueOf(fields.get('data')));
}

/** A message from another source was injected, unless the editor sent it as a turn, as it does for an automation. */
function isPrompt({ type, fields }: Event): boolean {
  const data = type === 'user.message' ? fieldsOf(fields.get('data')) : undefined;
  const source = asText(valueOf(data?.get('source'))) || 'user';
  return data !== undefined && (source.toLowerCase() === 'user' || Boolean(valueOf(data.get('clientTurnId'))));
}

function partsOf(events: readonly Event[]): Part[] {
  const parts: Part[] = [];
  const calls = new Map<unknown, number>();
  const noteCall = (id: unknown, name: unknown, input: unknown) => {
    if (!calls.has(id))
      calls.set(id, parts.push({ kind: 'tool', label: asText(name) ?? 'Tool', text: plainly(input) }) - 1);
  };
  for (const event of events) {
    if (event.type === 'assistant.message') {
      const { reasoningText, content, toolRequests } = dataOf(event);
      if (asText(reasoningText)) parts.push({ kind: 'reasoning', label: 'Reasoning', text: plainly(reasoningText) });
      if (asText(content)) parts.push({ kind: 'markdown', text: plainly(content) });
      for (const call of asList(toolRequests).map(asFields)) noteCall(call.toolCallId, call.name, call.arguments);
    } else if (event.type === 'tool.execution_start') {
      const call = dataOf(event);
      noteCall(call.toolCallId, call.toolName, call.arguments);
    } else if (event.type === 'tool.execution_complete') {
      const { toolCallId, result, error } = dataOf(event);
      noteCall(toolCallId, undefined, undefined);
      const index = calls.get(toolCallId)!;
      const outcome = plainly(asFields(error).message ?? asFields(result).content ?? result);
      parts[index] = { ...parts[index]!, text: [parts[index]!.text, outcome].filter(Boolean).join('\n\n') };
    }
  }
  return parts;
}
