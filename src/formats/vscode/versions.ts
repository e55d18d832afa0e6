import { answerOf } from '../../model/transcript';
import { covers, type Prints, type TurnPrint } from '../../model/turn-print';
import { asText } from '../../model/values';
import { fieldsOf, itemsOf, type JsonObject, literal, valueOf } from '../json/tree';
import { readTurn } from './parts';
import type { Session } from './session';
import { turnKey } from './turn';

const FORK_SUFFIX = /(?:_fork-[\da-f]{8})+$/;
const ACTIONS: ReadonlySet<unknown> = new Set(['toolInvocationSerialized', 'textEditGroup']);

function printOf(turn: JsonObject): TurnPrint {
  const said = readTurn(turn, true);
  const actions = (itemsOf(turn.get('response')) ?? []).filter((part) =>
    ACTIONS.has(valueOf(fieldsOf(part)?.get('kind'))),
  );
  return {
    key: turnKey(turn).replace(FORK_SUFFIX, ''),
    prompt: said.prompt ?? '',
    answer: answerOf(said),
    actions: actions.length,
  };
}

export function printsOf({ turns, undone }: Session): Prints {
  return { turns: turns.map(printOf), undone: new Set(Array.from(undone, (key) => key.replace(FORK_SUFFIX, ''))) };
}

/** Whether an earlier version, such as a log's flat twin, may hold what this one has lost. */
export function mayHaveLostTurns({ turns, damage, undone }: Session): boolean {
  return (
    damage.has('torn') || damage.has('no-first-line') || damage.has('hole') || (turns.length === 0 && undone.size === 0)
  );
}

/** The session with the turns and the answers that only an earlier version has, or itself if there are none. */
export function withEarlierTurns(session: Session, earlier: Session): Session {
  const current = new Map(session.turns.map((turn) => [turnKey(turn), turn]));
  const shared = earlier.turns
    .filter((turn) => !session.undone.has(turnKey(turn)))
    .map((turn) => fuller(current.get(turnKey(turn)), turn));
  if (shared.every((turn) => current.get(turnKey(turn)) === turn)) return session;
  const sharedKeys = new Set(shared.map(turnKey));
  return {
    ...session,
    head: new Map(session.turns.length > 0 ? [...earlier.head, ...session.head] : [...session.head, ...earlier.head]),
    turns: [...shared, ...session.turns.filter((turn) => !sharedKeys.has(turnKey(turn)))],
    gaps: [],
    isForeign: false,
  };
}

function fuller(current: JsonObject | undefined, earlier: JsonObject): JsonObject {
  if (!current) return earlier;
  const [ours, theirs] = [printOf(current), printOf(earlier)];
  const hasLostSomething = !covers(ours, theirs) || (earlier.has('result') && !current.has('result'));
  return hasLostSomething && covers(theirs, ours) ? new Map([...current, ...earlier]) : current;
}

/** VS Code shows no prompts in a chat that it opens straight after another with the same request ids. */
export function withOwnTurnIds(session: Session, id: string): Session {
  const renamed = (turn: JsonObject): JsonObject => {
    const copy = new Map(turn);
    for (const field of ['requestId', 'responseId']) {
      const value = asText(valueOf(turn.get(field)));
      if (value !== undefined) copy.set(field, literal(`${value}_fork-${id.slice(0, 8)}`));
    }
    return copy;
  };
  return { ...session, turns: session.turns.map(renamed) };
}
