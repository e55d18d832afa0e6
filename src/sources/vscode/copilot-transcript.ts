import path from 'node:path';
import { readEventLog } from '../../formats/copilot/events';
import { literal, type JsonObject } from '../../formats/json/tree';
import { CANCELLED, type Session } from '../../formats/vscode/session';
import { promptMessage, promptOf } from '../../formats/vscode/turn';
import { LOST_PROMPT } from '../../model/damage';
import type { Store } from '../../model/store';
import { answerOf, type Turn, turnsOf } from '../../model/transcript';
import { digestOf } from '../../storage/files';
import type { Open } from '../source';

const PARTIAL_NOTE =
  '*Partial: recovered from Copilot’s transcript, which has no tool output and may lack the end of the answer.*';

export function transcriptFolder({ folder }: Store): string {
  return path.join(path.dirname(folder), 'GitHub.copilot-chat', 'transcripts');
}

export function transcriptPath(store: Store, chatId: string): string {
  return path.join(transcriptFolder(store), `${chatId}.jsonl`);
}

/**
 * The turns that Copilot recorded and the chat file never got. Only what came after the file's last turn counts,
 * since a transcript also keeps the prompts that the user undid or retried.
 */
export function turnsOnlyInTranscript(
  file: string,
  open: Open,
  session: Session | undefined,
  lastTurnAt: number,
): JsonObject[] {
  const recorded = [...turnsOf(readEventLog(open(file)), true)];
  const last = session?.turns.at(-1);
  const later = last ? recorded.filter(({ prompt, at = 0 }) => prompt !== undefined && at >= lastTurnAt) : recorded;
  const isLastKnown = last && later[0]?.prompt?.trim() === promptOf(last).trim();
  const fresh = later.slice(isLastKnown ? 1 : 0);
  const isRetried = (turn: Turn, index: number) => turn.prompt === fresh[index + 1]?.prompt && answerOf(turn) === '';
  return fresh.filter((turn, index) => !isRetried(turn, index)).map(requestOf);
}

function requestOf(turn: Turn): JsonObject {
  const { prompt = LOST_PROMPT, at = 0 } = turn;
  const tag = digestOf([prompt, String(at)]).slice(0, 32);
  const answer = turn.parts.filter(({ kind }) => kind === 'markdown').map(({ text }) => text);
  const fields = {
    requestId: `request_${tag}`,
    timestamp: at,
    responseId: `response_${tag}`,
    modelState: { value: CANCELLED, completedAt: at },
    response: [{ value: [...answer, PARTIAL_NOTE].join('\n\n') }],
    variableData: { variables: [] },
  };
  return new Map(Object.entries(fields).map(([key, value]) => [key, literal(value)] as const)).set(
    'message',
    promptMessage(prompt),
  );
}
