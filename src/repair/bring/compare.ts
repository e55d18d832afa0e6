import { type JsonObject, literal, valueOf } from '../../formats/json/tree';
import { readTurn } from '../../formats/vscode/parts';
import type { Session } from '../../formats/vscode/session';
import { turnKey } from '../../formats/vscode/turn';
import { answerOf } from '../../model/transcript';
import { asText } from '../../model/values';
import { digestOf } from '../../storage/files';

const FORK_SUFFIX = /(?:_fork-[\da-f]{8})+$/;

/** Enough of a turn to tell whether another version of the chat has all of it. */
export interface TurnPrint {
  readonly key: string;
  readonly prompt: string;
  readonly answer: string;
  readonly parts: number;
}

export function printsOf({ turns }: Session): TurnPrint[] {
  return turns.map((turn) => {
    const said = readTurn(turn, true);
    const response = turn.get('response');
    const parts = Array.isArray(response) ? response.length : 0;
    return { key: turnKey(turn).replace(FORK_SUFFIX, ''), prompt: said.prompt ?? '', answer: answerOf(said), parts };
  });
}

/** Whether `held` has every turn of `wanted`, in full and in order. An answer may have grown since. */
export function contains(held: readonly TurnPrint[], wanted: readonly TurnPrint[]): boolean {
  let next = 0;
  return wanted.every((turn) => {
    const covers = ({ key, prompt, answer, parts }: TurnPrint) =>
      key === turn.key &&
      prompt === turn.prompt &&
      answer.startsWith(turn.answer) &&
      (answer !== turn.answer || parts >= turn.parts);
    while (next < held.length && !covers(held[next]!)) next++;
    return next++ < held.length;
  });
}

/** Always the same for one chat, so that a second run finds the first one's fork. */
export function forkId(id: string, salt = ''): string {
  return digestOf([id, '\n', salt]).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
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
