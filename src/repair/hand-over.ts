import { takeCopy } from '../archive/copies/take';
import type { Chat } from '../model/chat';
import { type Intent, type Obstacle, obstacleOf } from '../model/plan';
import type { Store } from '../model/store';
import { isWritable } from '../sources/sources';
import type { ScanOptions, StoreScanner } from '../sources/store-scanner';
import { exceptOpenChats } from '../storage/guards';
import { throughDoor, type WriteDoor } from '../storage/write-door';
import { pinIdentity } from './chat-writes';
import { examineOne } from './examine';
import { countStaleEdits, settleEdits } from './settle-edits';
import { shelveEdits } from './shelve-edits';

/** A chat as it is now. Only one that is `ready` may be opened in its assistant. */
export interface Clearance {
  readonly id: string;
  readonly chat: Chat | undefined;
  readonly ready: boolean;
  readonly obstacle?: Obstacle;
  /** Its edits are hidden until `unshelveEdits`. */
  readonly isShelved: boolean;
}

export interface HandOver {
  readonly ids: readonly string[];
  readonly openChatIds: readonly string[];
  /** The chats are opened only to be closed again. */
  readonly isBrief?: boolean;
  /** The project's files that have unsaved changes in the editor. */
  readonly unsavedFiles?: readonly string[];
  /** Titles that the index has lost, or that came from another workspace. */
  readonly renames?: Intent['renames'];
}

function isSafeToOpen(chat: Chat | undefined): boolean {
  // VS Code deletes a chat that it loads as empty, when its tab closes.
  return chat !== undefined && chat.turns > 0 && chat.damage.length === 0 && !chat.beingWritten;
}

function settleAndCheck(door: WriteDoor, store: Store, id: string, unsavedFiles?: readonly string[]): void {
  const isSettled = () => countStaleEdits(store, id, unsavedFiles) === 0;
  if (isSettled()) return;
  settleEdits(door, store, id, unsavedFiles);
  if (!isSettled()) throw new Error('Its undecided edits could not be marked as kept.');
}

/**
 * Checks chats afresh and keeps a copy of each, since an assistant destroys some damaged chats on opening them. What
 * else opening would spoil, a rename or a project's file, is made safe too.
 */
export function clearForHandOver(
  scanner: StoreScanner,
  store: Store,
  { ids, openChatIds, isBrief, unsavedFiles, renames = [] }: HandOver,
  options?: ScanOptions,
): Promise<Clearance[]> {
  return throughDoor(scanner.userData, 'upkeep', exceptOpenChats(openChatIds), async (door) => {
    const look = async () => {
      const diagnosis = await examineOne(scanner, store, options);
      return { index: diagnosis.index, chats: new Map(diagnosis.chats.map((chat) => [chat.id, chat])) };
    };
    const obstacles = new Map<string, Obstacle>();
    let { index, chats } = await look();
    const shelved = new Set<string>();
    let pinned = false;
    for (const chat of ids.flatMap((id) => chats.get(id) ?? [])) {
      try {
        // A damaged chat is copied too: if it is open somewhere, closing it can delete it.
        if (chat.turns > 0 && isWritable(chat)) takeCopy(door.userData, store, index, chat);
        if (!isSafeToOpen(chat) || openChatIds.includes(chat.id)) continue;
        if (isBrief && shelveEdits(door, store, chat.id)) shelved.add(chat.id);
        else if (chat.source === 'vscode') settleAndCheck(door, store, chat.id, unsavedFiles);
        const title = chat.renamed
          ? chat.title
          : renames.find(({ id, title }) => id === chat.id && title !== chat.title)?.title;
        if (title === undefined && !chat.misidentified) continue;
        pinIdentity(door, store, chat, title);
        pinned = true;
      } catch (error) {
        obstacles.set(chat.id, obstacleOf(error));
      }
    }
    if (pinned) ({ index, chats } = await look());
    return ids.map((id) => ({
      id,
      chat: chats.get(id),
      ready: isSafeToOpen(chats.get(id)) && !obstacles.has(id),
      obstacle: obstacles.get(id),
      isShelved: shelved.has(id),
    }));
  });
}
