import path from 'node:path';
import { earlierVersionOf } from '../archive/copies/weigh';
import type { Chat } from '../model/chat';
import { isRoo } from '../model/roo-flavours';
import type { Store } from '../model/store';
import type { NewFile, Open } from '../sources/source';
import { SOURCES } from '../sources/sources';
import { openSession } from '../sources/vscode/session-files';
import { rewriteSession } from '../sources/vscode/source';
import { describeFile, withFiles } from '../storage/files';
import type { WriteDoor } from '../storage/write-door';
import type { Arrival } from './bring/arrival';

/** Writes files of a chat, unless they have changed since the scan that found it. */
export function writeChatFiles(
  door: WriteDoor,
  store: Store,
  chat: Pick<Chat, 'id' | 'files'>,
  make: (open: Open) => NewFile[],
): void {
  withFiles((open, close) => {
    for (const { path: file, content, stamp: expected, copiedFrom } of make(open)) {
      const stamp = expected ?? chat.files.find((known) => known.path === file)?.stamp;
      // Windows cannot replace a file that is open, so each is closed once what replaces it has been read.
      door.write(
        { storeId: store.id, chatId: chat.id, path: file, stamp, copiedFrom },
        followedBy(content, () => close(file)),
      );
    }
  });
  // A running Roo otherwise takes five minutes to notice a task that it did not know.
  if (isRoo(store.source)) door.nudge(store.folder);
}

function* followedBy<T>(items: Iterable<T>, then: () => void): Generator<T> {
  yield* items;
  then();
}

export function prepareStore(door: WriteDoor, store: Store, chats: readonly Chat[]): void {
  for (const file of SOURCES[store.source].writing?.prepare?.(store, chats) ?? []) {
    writeChatFiles(door, store, { id: path.basename(file.path), files: [] }, () => [file]);
  }
}

export function healChat(door: WriteDoor, store: Store, chat: Chat): void {
  const earlier = chat.copy && earlierVersionOf(door.userData, chat);
  writeChatFiles(door, store, chat, (open) => SOURCES[chat.source].writing?.heal(chat, open, earlier) ?? []);
}

/**
 * Puts into the file a rename that only the index knows, which VS Code reverts on opening the chat, and the id in the
 * file's name, without which 1.109 would save the chat into another's file.
 */
export function pinIdentity(door: WriteDoor, store: Store, chat: Chat, title: string | undefined): void {
  writeChatFiles(door, store, chat, (open) => [rewriteSession(chat, openSession(chat, open), title)]);
}

export function bringChat(door: WriteDoor, store: Store, { id, replaces, files }: Arrival): void {
  writeChatFiles(door, store, { id, files: replaces }, files);
}

/** Says whose a storage folder is that we had to make, as VS Code would have. */
export function nameNewStore(door: WriteDoor, { id, folder, project }: Store): void {
  const file = path.join(path.dirname(folder), 'workspace.json');
  if (project === undefined || describeFile(file)) return;
  const kind = project.endsWith('.code-workspace') ? 'workspace' : 'folder';
  door.write({ storeId: id, path: file, stamp: undefined }, [JSON.stringify({ [kind]: project }, undefined, 2)]);
}
