import { asNumber, asText } from '../../model/values';
import type { ByteSource } from '../json/byte-source';
import { bytesIn, lostStretches, salvageValues } from '../json/salvage';
import { type JsonNode, type JsonObject, literal, ONE_LEVEL, readDocument, valueOf } from '../json/tree';

/** One entry of `ui_messages.json`. Its text stays in the file until it is asked for. */
export interface Message {
  readonly fields: JsonObject;
  readonly ts: number;
  /** Such as `say:text` or `ask:tool`. */
  readonly kind: string;
}

export interface ObjectList {
  readonly objects: readonly JsonObject[];
  readonly torn: boolean;
  /** The objects directly before which something was lost. */
  readonly afterTears: ReadonlySet<JsonNode>;
  readonly hasByteOrderMark: boolean;
  readonly lostBytes: number;
}

/** Room for the comma and the indentation between two objects, and not for a third. */
const SEPARATOR_BYTES = 16;

export const MESSAGE_START = /\{\s{0,64}"ts"\s?:/;

/** The whole objects in a JSON array, on both sides of any tear. */
export function readObjects(source: ByteSource, marker: RegExp): ObjectList {
  const { root, unfinished, wholeUpTo, torn, hasByteOrderMark } = readDocument(source, { items: ONE_LEVEL });
  const items = Array.isArray(root) ? root : [];
  const isObject = (node: JsonNode | undefined) => node instanceof Map;
  const cut = unfinished[1];
  const objects = items.filter(isObject).filter((object) => object !== cut?.node);
  if (!torn)
    return {
      objects,
      torn: !Array.isArray(root) || objects.length < items.length,
      afterTears: new Set(),
      hasByteOrderMark,
      lostBytes: 0,
    };

  const from = cut?.start ?? (Array.isArray(root) ? wholeUpTo : 0);
  const found = [...salvageValues(source, { marker, shape: ONE_LEVEL }, from, source.size)];
  const lost = lostStretches(found, from, source.size);
  return {
    objects: [...objects, ...found.map(({ node }) => node).filter(isObject)],
    torn,
    afterTears: new Set(
      found.filter((_, n) => lost[n]!.end - lost[n]!.start > SEPARATOR_BYTES).map(({ node }) => node),
    ),
    hasByteOrderMark,
    lostBytes: bytesIn(lost),
  };
}

export function messageOf(fields: JsonObject): Message {
  const type = fields.has('ask') ? 'ask' : 'say';
  return { fields, ts: asNumber(valueOf(fields.get('ts'))) ?? 0, kind: `${type}:${asText(valueOf(fields.get(type)))}` };
}

export function newMessage(ts: number, kind: string, text: string): Message {
  const [type = '', name] = kind.split(':');
  const fields = Object.entries({ ts, type, [type]: name, text }).map(([key, value]) => [key, literal(value)] as const);
  return { fields: new Map(fields), ts, kind };
}

export function textOf(message: Message | undefined): string {
  return asText(valueOf(message?.fields.get('text'))) ?? '';
}

/** Roo adds one of these each time it opens a task, even when it has just failed to read the rest. */
export function isResumePrompt({ kind }: Message): boolean {
  return kind.startsWith('ask:resume_');
}

export function startsWithPrompt(messages: readonly Message[]): boolean {
  return messages[0]?.kind === 'say:text' || messages[0]?.kind === 'say:task';
}

export function isFromUser({ kind }: Message, index: number): boolean {
  return index === 0 || kind === 'say:user_feedback';
}
