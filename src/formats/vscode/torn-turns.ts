import type { ByteSource } from '../json/byte-source';
import { bytesIn, findMarker, lostStretches, salvageMembers, salvageValues } from '../json/salvage';
import { fieldsOf, type JsonNode, type JsonObject, type PartialTree } from '../json/tree';
import { TURN_SHAPE, turnId } from './shape';

const TURN_START = { marker: /\{\s{0,64}"requestId"\s?:/, shape: TURN_SHAPE };
const ZEROED = /\0/;
/** The chat's own fields that matter to the user, and that nothing inside a turn is named like. */
const CHAT_FIELD = /"(?:customTitle|computedTitle|creationDate)"\s?:/;

/** What is left of the turns in a stretch of damaged bytes. */
export interface TornTurns {
  readonly before: readonly JsonNode[];
  /** The turn that the tear runs through. */
  readonly cut?: { readonly id: string | undefined };
  readonly after: readonly JsonNode[];
  /** Another tear follows the last of `after`. */
  readonly tornAgain: boolean;
  /** The title and the date, which can stand on either side of the turns. */
  readonly fields: JsonObject;
  readonly lostBytes: number;
}

export interface Tear {
  readonly source: ByteSource;
  readonly start: number;
  readonly end: number;
  readonly tree: PartialTree | undefined;
  /** The list of turns within that tree, if it has one. */
  readonly turns: JsonNode | undefined;
}

export function salvageTurns({ source, start, end, tree, turns }: Tear): TornTurns {
  const read = Array.isArray(turns) ? turns.filter((turn) => turn !== undefined) : [];
  const cut = tree?.unfinished.find(({ node }) => node === read.at(-1));
  const before = cut ? read.slice(0, -1) : read;
  const from = cut?.start ?? Math.max(start, turns ? (tree?.wholeUpTo ?? 0) : 0);
  const found = Array.from(salvageValues(source, TURN_START, from, end)).filter(({ node }) => wasSent(fieldsOf(node)));
  const lost = lostStretches(found, from, end);
  return {
    before,
    cut: cut && { id: turnId(cut.node) },
    after: found.map(({ node }) => node),
    tornAgain: found.length > 0 && findMarker(source, ZEROED, found.at(-1)!.end, end) < end,
    fields: new Map(lost.flatMap((stretch) => [...salvageMembers(source, CHAT_FIELD, stretch)])),
    lostBytes: bytesIn(lost),
  };
}

/** Queued prompts and references to a turn also start with a request id. */
function wasSent(turn: JsonObject | undefined): boolean {
  return turn !== undefined && turn.has('message') && (turn.has('response') || turn.has('responseId'));
}
