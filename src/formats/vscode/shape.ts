import { type JsonNode, fieldsOf, objectShape, ONE_LEVEL, type Shape, valueOf } from '../json/tree';
import { asText } from '../../model/values';

export type Path = readonly (string | number)[];

export const TURN_SHAPE = objectShape({ variableData: ONE_LEVEL });

/** The levels of a chat that are checked. Opening them on the way saves a second pass. */
export const SESSION_SHAPE = objectShape({ requests: { items: TURN_SHAPE } });

/** A turn that a log appends may still be getting its answer, which later entries then edit part by part. */
const EDITED_SHAPE = objectShape({
  requests: { items: objectShape({ variableData: ONE_LEVEL, response: ONE_LEVEL }) },
});

export function shapeAt(path: Path): Shape | undefined {
  let shape: Shape | undefined = EDITED_SHAPE;
  for (const key of path) shape = typeof key === 'number' ? shape?.items : shape?.fields?.get(key);
  return shape;
}

export function isTurnsPath(path: Path | undefined): boolean {
  return path?.length === 1 && path[0] === 'requests';
}

const knownIds = new WeakMap<JsonNode, string | undefined>();

/** Remembered, since mending a tear compares a turn with all those before it. */
export function turnId(turn: JsonNode | undefined): string | undefined {
  if (turn && !knownIds.has(turn)) knownIds.set(turn, asText(valueOf(fieldsOf(turn)?.get('requestId'))));
  return turn && knownIds.get(turn);
}
