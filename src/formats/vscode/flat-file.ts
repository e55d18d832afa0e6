import type { Damage } from '../../model/damage';
import type { ByteSource } from '../json/byte-source';
import { type JsonObject, readDocument } from '../json/tree';
import type { RawSession } from './replay';
import { SESSION_SHAPE } from './shape';
import { salvageTurns } from './torn-turns';

/** Reads a chat that is stored as one JSON value, as editors before 1.109 did. */
export function readFlatFile(source: ByteSource): RawSession {
  const tree = readDocument(source, SESSION_SHAPE);
  const { root, torn, hasByteOrderMark } = tree;
  const state: JsonObject = root instanceof Map ? root : new Map();
  const damage = new Set<Damage>(hasByteOrderMark ? ['byte-order-mark'] : []);
  if (!torn) return { state, damage, lostBytes: 0, removed: [] };

  const turns = state.get('requests');
  const { before, cut, after, fields, lostBytes } = salvageTurns({ source, start: 0, end: source.size, tree, turns });
  for (const [key, member] of fields) if (!state.has(key)) state.set(key, member);
  if (turns || after.length > 0) state.set('requests', [...before, ...(cut ? [undefined] : []), ...after]);
  return { state, damage: damage.add('torn'), lostBytes, removed: [] };
}
