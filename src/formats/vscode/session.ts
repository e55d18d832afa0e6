import type { Findings } from '../../model/chat';
import type { Damage } from '../../model/damage';
import { asFields, asNumber, asText } from '../../model/values';
import { firstLine } from '../../model/wording';
import { type ByteSource, readRange } from '../json/byte-source';
import { fieldsOf, itemsOf, type JsonNode, type JsonObject, valueOf } from '../json/tree';
import { readFlatFile } from './flat-file';
import { replayLog } from './replay';
import { mendTurn, promptOf, turnKey } from './turn';

export type SessionFormat = 'log' | 'flat';

export const NEW_CHAT_TITLE = 'New Chat';
export const CANCELLED = 2;
const COMPLETE = 1;
const FAILED = 3;
export const LATEST_VERSION = 3;

/** A chat as VS Code could load it. `damage` says how its file differs from that. */
export interface Session {
  readonly head: JsonObject;
  readonly turns: readonly JsonObject[];
  /** The turns before which something was lost. */
  readonly gaps: readonly number[];
  readonly damage: ReadonlySet<Damage>;
  readonly lostBytes: number;
  /** The keys of the turns that the user took back. */
  readonly undone: ReadonlySet<string>;
  /** Nothing in the file looks like a chat. */
  readonly isForeign: boolean;
}

export function readSession(source: ByteSource, format: SessionFormat): Session {
  const raw = format === 'log' ? replayLog(source) : readFlatFile(source);
  const head = raw.state;
  const damage = new Set(raw.damage);
  const requests = itemsOf(head.get('requests'));
  const turns: JsonObject[] = [];
  const gaps = new Set(damage.has('no-first-line') ? [0] : []);
  for (const node of requests ?? []) {
    const turn = mendTurn(node, damage);
    if (turn) turns.push(turn);
    else gaps.add(turns.length);
  }

  // Holes are what a tear leaves behind, not a second fault.
  if (damage.has('torn') || damage.has('no-first-line')) damage.delete('hole');
  if (damage.size === 0 && !requests) damage.add('torn');
  if (damage.size === 0 && turns.length > 0 && !isIndexable(head)) damage.add('unindexable');
  const overriding = overridingDamage(source, head, damage.has('torn'));
  return {
    head,
    turns,
    gaps: gaps.size === 0 && damage.has('torn') ? [turns.length] : [...gaps],
    damage: overriding ? new Set([overriding]) : damage,
    lostBytes: raw.lostBytes,
    undone: undoneKeys(raw.removed, turns),
    isForeign: turns.length === 0 && !head.has('sessionId'),
  };
}

function undoneKeys(removed: readonly JsonNode[], turns: readonly JsonObject[]): Set<string> {
  const keys = new Set(removed.flatMap((turn) => fieldsOf(turn) ?? []).map(turnKey));
  // VS Code also removes a turn in order to write it again.
  if (keys.size > 0) for (const turn of turns) keys.delete(turnKey(turn));
  return keys;
}

/** Damage that explains, and makes pointless, everything else that was found. */
function overridingDamage(source: ByteSource, head: JsonObject, isTorn: boolean): Damage | undefined {
  if (source.size === 0) return 'zero-bytes';
  if ((asNumber(valueOf(head.get('version'))) ?? 0) > LATEST_VERSION) return 'later-format';
  const start = isTorn ? readRange(source, 0, Math.min(2, source.size)).toString('hex') : '';
  return start === 'fffe' || start === 'feff' ? 'not-utf8' : undefined;
}

function isIndexable(head: JsonObject): boolean {
  const location = valueOf(head.get('initialLocation')) ?? 'panel';
  const hasResponder = typeof valueOf(head.get('responderUsername')) === 'string';
  const hasDate = typeof (valueOf(head.get('creationDate')) || 0) === 'number';
  return hasResponder && hasDate && (location === 'panel' || location === 'editing-session');
}

export function customTitleOf(head: JsonObject): string | undefined {
  return asText(valueOf(head.get('customTitle') ?? head.get('computedTitle'))) || undefined;
}

function timestampOf(turn: JsonObject | undefined): number | undefined {
  const timestamp = asNumber(valueOf(turn?.get('timestamp')));
  return timestamp !== undefined && timestamp > 0 ? timestamp : undefined;
}

export function creationDateOf({ head, turns }: Session, fallback: number): number {
  return asNumber(valueOf(head.get('creationDate'))) ?? timestampOf(turns[0]) ?? fallback;
}

/** @param modified The file's time, for a chat that holds no date. */
export function summarizeSession(session: Session, modified: number): Findings {
  const { head, turns } = session;
  const [first, last] = [turns[0], turns.at(-1)];
  const customTitle = customTitleOf(head);
  const promptTitle = (first && firstLine(promptOf(first))) || NEW_CHAT_TITLE;
  const created = creationDateOf(session, modified);
  const started = timestampOf(last);
  const modelState = asFields(valueOf(last?.get('modelState')));
  const state = asNumber(modelState.value) ?? (valueOf(last?.get('isCanceled')) ? CANCELLED : COMPLETE);
  return {
    title: customTitle ?? promptTitle,
    lastMessageDate: started ?? asNumber(valueOf(head.get('lastMessageDate'))) ?? created,
    turns: turns.length,
    damage: [...session.damage],
    lostBytes: session.lostBytes,
    entryFacts: {
      promptTitle,
      customTitle,
      created,
      lastRequestStarted: started,
      lastRequestEnded: asNumber(modelState.completedAt) ?? started,
      lastResponseState: state === COMPLETE || state === FAILED ? state : CANCELLED,
      permissionLevel: asText(valueOf(fieldsOf(head.get('inputState'))?.get('permissionLevel'))),
    },
  };
}
