import { type Chat, type ChatState, explainState, isLost } from '../model/chat';
import { count, shorten } from '../model/wording';
import { EXIT, type ExitCode } from './exit-codes';
import type { Session } from './session';
import type { Cell, Colour } from './terminal';

const TITLE_WIDTH = 90;

function colourOf(state: ChatState): Colour | undefined {
  if (isLost({ state })) return 'red';
  return state === 'listed' ? undefined : 'yellow';
}

function localTime(time: number): string {
  const date = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return Number.isNaN(date.getTime()) ? 'unknown' : date.toISOString().slice(0, 16).replace('T', ' ');
}

export function chatJson({ names }: Session, chat: Chat): object {
  const { id, source, workspaceId, lastMessageDate, state, turns, archived, damage } = chat;
  return {
    id,
    source,
    workspaceId,
    title: names.title(chat.title),
    lastMessageDate,
    state,
    turns,
    archived,
    damage,
    explanation: names.message(explainState(chat)),
    copy: chat.copy,
    parentId: chat.parentId,
    projectFolder: names.place(chat.projectFolder),
    path: names.place(chat.files[0]?.path),
  };
}

export function chatRows({ names }: Session, chats: readonly Chat[], shortId: (id: string) => string): Cell[][] {
  return chats.map((chat) => [
    { text: shortId(chat.id), colour: 'dim' },
    { text: chat.state === 'listed' && chat.archived ? 'archived' : chat.state, colour: colourOf(chat.state) },
    localTime(chat.lastMessageDate),
    shorten(names.title(chat.title), TITLE_WIDTH) +
      (chat.copy ? `  (a copy has ${count(chat.copy.turns, 'turn')})` : ''),
  ]);
}

export function reportFailures(
  { terminal, names }: Session,
  failures: readonly { id: string; message: string }[],
): ExitCode {
  for (const { id, message } of failures) terminal.warn(`Chat ${id}: ${names.message(message)}`);
  return failures.length > 0 ? EXIT.failed : EXIT.done;
}
