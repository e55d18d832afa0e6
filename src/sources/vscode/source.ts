import { valueOf } from '../../formats/json/tree';
import { readTurn } from '../../formats/vscode/parts';
import { type Session, summarizeSession } from '../../formats/vscode/session';
import { printsOf } from '../../formats/vscode/versions';
import { writeSession } from '../../formats/vscode/write-session';
import { type ChatSummary, lastModified } from '../../model/chat';
import { isUuid } from '../../model/uuid';
import type { NewFile, Source } from '../source';
import { formatOf, listSessions, openSession, properPath } from './session-files';
import { findVscodeStores } from './stores';

export const vscodeSource: Source = {
  stores: findVscodeStores,
  list: listSessions,
  check(chat, open, earlier) {
    const session = openSession(chat, open, earlier);
    return {
      ...summarizeSession(session, lastModified(chat)),
      stray: (session.isForeign && !isUuid(chat.id)) || undefined,
      misidentified: valueOf(session.head.get('sessionId')) !== chat.id || undefined,
    };
  },
  read(chat, open, earlier) {
    const { turns, gaps } = openSession(chat, open, earlier);
    return { length: turns.length, gaps, turn: (index, saidOnly) => readTurn(turns[index]!, saidOnly) };
  },
  writing: {
    prints: (chat, open) => printsOf(openSession(chat, open)),
    heal: (chat, open, earlier) => [rewriteSession(chat, openSession(chat, open, earlier))],
  },
};

/** The chat's file written anew, with this title if one is given. */
export function rewriteSession(chat: ChatSummary, session: Session, title?: string): NewFile {
  const path = properPath(chat);
  return {
    path,
    content: writeSession(session, formatOf(path), { id: chat.id, created: chat.lastMessageDate, title }),
  };
}
