import { type ChatIndex, isValidEntry, UNKNOWN_INDEX } from '../../model/chat-index';
import { asFields, asList, asNumber, type Fields, isFields, parseJson } from '../../model/values';
import { memorySource } from '../json/byte-source';
import { fieldsOf, objectShape, ONE_LEVEL, readDocument, valueOf } from '../json/tree';
import { chatIdOf } from './chat-uri';

export const INDEX_KEY = 'chat.ChatSessionStore.index';
export const MARKS_KEY = 'agentSessions.state.cache';
const INDEX_VERSION = 1;

/** The stored values of the two keys. */
export interface IndexTexts {
  readonly index?: string;
  readonly marks?: string;
}

/** New values by chat id. Undefined removes one. */
export type Edits = ReadonlyMap<string, unknown>;

/** The index of a later editor has the status `unknown`. */
export function parseIndex({ index, marks }: IndexTexts): ChatIndex {
  return { ...parseEntries(index), marks: parseMarks(marks) };
}

function parseEntries(text: string | undefined): Omit<ChatIndex, 'marks'> {
  if (!text) return { status: 'accepted', entries: new Map() };
  const index = parseJson(text);
  if ((asNumber(asFields(index).version) ?? 0) > INDEX_VERSION) return UNKNOWN_INDEX;
  if (!isFields(index) || !isFields(index.entries)) return { status: 'rejected', entries: wholeEntries(text) };
  const entries = new Map(Object.entries(index.entries));
  const isAccepted = index.version === INDEX_VERSION && [...entries.values()].every(isValidEntry);
  return { status: isAccepted ? 'accepted' : 'rejected', entries };
}

/** The entries before the tear in an index that was cut short. They may hold renames. */
function wholeEntries(text: string): Map<string, unknown> {
  const { root } = readDocument(memorySource(Buffer.from(text)), objectShape({ entries: ONE_LEVEL }));
  const entries = fieldsOf(fieldsOf(root)?.get('entries')) ?? [];
  return new Map(Array.from(entries, ([id, entry]) => [id, valueOf(entry)]));
}

function parseMarks(text: string | undefined): Map<string, Fields> {
  const marks = new Map<string, Fields>();
  for (const mark of asList(parseJson(text)).map(asFields)) {
    const id = chatIdOf(mark.resource);
    if (id !== undefined) marks.set(id, mark);
  }
  return marks;
}

export function editEntries(text: string | undefined, edits: Edits): string {
  const entries = new Map(parseEntries(text).entries);
  for (const [id, entry] of edits) {
    if (entry === undefined) entries.delete(id);
    else entries.set(id, entry);
  }
  return JSON.stringify({ ...asFields(parseJson(text)), version: INDEX_VERSION, entries: Object.fromEntries(entries) });
}

export function editMarks(text: string | undefined, edits: Edits): string {
  const untouched = asList(parseJson(text)).filter((mark) => !edits.has(chatIdOf(asFields(mark).resource) ?? ''));
  return JSON.stringify([...untouched, ...[...edits.values()].filter((mark) => mark !== undefined)]);
}
