import { summarizeSession, writeSession } from '../../formats/vscode/session';
import { turnKey } from '../../formats/vscode/turn';
import { type ChatSummary, lastModified } from '../../model/chat';
import type { NewFile, Open, Source } from '../source';
import { formatOf, listSessions, openSession, properPath } from './session-files';
import { findVscodeStores } from './stores';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

export const vscodeSource: Source = {
  stores: findVscodeStores,
  list: listSessions,
  check(chat, open) {
    const session = openSession(chat, open);
    return { ...summarizeSession(session, lastModified(chat)), stray: session.isForeign && !UUID.test(chat.id) };
  },
  turnKeys: (chat, open) => openSession(chat, open).turns.map(turnKey),
  heal: (chat, open) => [rewriteSession(chat, open)],
};

/** The chat's file written anew, whole and with this title if one is given. */
export function rewriteSession(chat: ChatSummary, open: Open, title?: string): NewFile {
  const path = properPath(chat);
  const identity = { id: chat.id, created: chat.lastMessageDate, title };
  return { path, content: writeSession(openSession(chat, open), formatOf(path), identity) };
}
