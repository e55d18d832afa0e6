import { earlierVersionOf } from '../archive/copies/weigh';
import type { Chat } from '../model/chat';
import { isRoo } from '../model/roo-flavours';
import type { Store } from '../model/store';
import type { NewFile, Open } from '../sources/source';
import { SOURCES } from '../sources/sources';
import { openSession } from '../sources/vscode/session-files';
import { rewriteSession } from '../sources/vscode/source';
import { withFiles } from '../storage/files';
import type { WriteDoor } from '../storage/write-door';

/** Writes files of a chat, unless they have changed since the scan that found it. */
export function writeChatFiles(
  door: WriteDoor,
  storeId: string,
  chat: Pick<Chat, 'id' | 'files'>,
  make: (open: Open) => NewFile[],
): void {
  withFiles((open, closeAll) => {
    const files = make(open);
    for (const [position, { path, content, stamp: expected }] of files.entries()) {
      const stamp = expected ?? chat.files.find((file) => file.path === path)?.stamp;
      // Windows cannot replace a file that is open, so the inputs are closed once the last of them has been read.
      door.write(
        { storeId, chatId: chat.id, path, stamp },
        position === files.length - 1 ? followedBy(content, closeAll) : content,
      );
    }
  });
}

function* followedBy<T>(items: Iterable<T>, then: () => void): Generator<T> {
  yield* items;
  then();
}

export function healChat(door: WriteDoor, store: Store, chat: Chat): void {
  const earlier = chat.copy && earlierVersionOf(door.userData, chat);
  writeChatFiles(door, store.id, chat, (open) => SOURCES[chat.source].writing?.heal(chat, open, earlier) ?? []);
  // A running Roo otherwise takes five minutes to notice a task that it did not know.
  if (isRoo(chat.source)) door.nudge(store.folder);
}

/** Puts a rename that only the index knows into the file, since VS Code reverts it on opening the chat. */
export function pinRename(door: WriteDoor, chat: Chat): void {
  writeChatFiles(door, chat.workspaceId, chat, (open) => [rewriteSession(chat, openSession(chat, open), chat.title)]);
}
