import { type ChatFiles, type Findings, lastModified } from '../model/chat';
import { LimitError, messageOf } from '../model/errors';
import { MAX_CHAT_BYTES } from '../model/limits';
import { byteSize } from '../model/wording';
import { withFiles } from '../storage/files';
import { SOURCES } from './sources';

/** Never throws: one bad chat is a finding, not the end of a scan. */
export function checkChat(chat: ChatFiles): Findings {
  try {
    if (chat.files.some((file) => file.size > MAX_CHAT_BYTES)) {
      throw new LimitError(`it is larger than ${byteSize(MAX_CHAT_BYTES)}`);
    }
    return withFiles((open) => SOURCES[chat.source].check(chat, open));
  } catch (error) {
    return {
      title: '',
      lastMessageDate: lastModified(chat),
      turns: 0,
      damage: ['unreadable'],
      cause: messageOf(error),
    };
  }
}
