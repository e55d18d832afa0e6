import type { Chat } from '../model/chat';
import type { Open, Readable } from '../sources/source';
import { bestVersion, readableVersion, readCopy } from './copies/records';

/** The fullest bytes of a chat that we can reach: its own files, or our copy once they hold less. */
export function readableChat(userData: string, chat: Chat, open: Open): Readable {
  const copy =
    chat.copy && (chat.files.length === 0 || chat.damage.length > 0) && readCopy(userData, chat.workspaceId, chat.id);
  if (copy && bestVersion(copy).turns >= (chat.ownTurns ?? chat.turns))
    return readableVersion(userData, copy, bestVersion(copy));
  if (chat.files.length === 0) throw new Error(`The file of chat ${chat.id} is gone, and there is no copy of it.`);
  return { chat, open };
}
