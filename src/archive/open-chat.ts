import type { Chat } from '../model/chat';
import type { Transcript } from '../model/transcript';
import type { Open, Readable } from '../sources/source';
import { SOURCES } from '../sources/sources';
import { bestVersion, readableVersion, readCopy } from './copies/records';
import { earlierVersionOf } from './copies/weigh';

/** The fullest bytes of a chat that we can reach: its own files with a copy to fill their gaps, or the copy alone. */
export function readableChat(userData: string, chat: Chat, open: Open): Readable & { readonly earlier?: Readable } {
  if (chat.turns > 0)
    return { chat, open, earlier: chat.ownTurns === undefined ? undefined : earlierVersionOf(userData, chat) };
  const copy = chat.copy && readCopy(userData, chat.workspaceId, chat.id);
  if (copy) return readableVersion(userData, copy, bestVersion(copy));
  if (chat.files.length === 0) throw new Error(`The file of chat ${chat.id} is gone, and there is no copy of it.`);
  return { chat, open };
}

export function readTranscript(userData: string, chat: Chat, open: Open): Transcript {
  const readable = readableChat(userData, chat, open);
  return SOURCES[chat.source].read(readable.chat, readable.open, readable.earlier);
}
