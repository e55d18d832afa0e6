import { type JsonNode, fieldsOf, objectShape, ONE_LEVEL, type Shape, valueOf } from '../json/tree';
import { asText } from '../../model/values';

export type Path = readonly (string | number)[];

export const TURN_SHAPE = objectShape({
  response: ONE_LEVEL,
  contentReferences: ONE_LEVEL,
  codeCitations: ONE_LEVEL,
  variableData: objectShape({ variables: ONE_LEVEL }),
});

/** The levels of a chat that are checked or that a log edits. Opening them on the way saves a second pass. */
export const SESSION_SHAPE = objectShape({ requests: { items: TURN_SHAPE } });

export function shapeAt(path: Path): Shape | undefined {
  let shape: Shape | undefined = SESSION_SHAPE;
  for (const key of path) shape = typeof key === 'number' ? shape?.items : shape?.fields?.get(key);
  return shape;
}

export function isTurnsPath(path: Path | undefined): boolean {
  return path?.length === 1 && path[0] === 'requests';
}

export function turnId(turn: JsonNode | undefined): string | undefined {
  return asText(valueOf(fieldsOf(turn)?.get('requestId')));
}
