import type { ByteSource } from '../formats/json/byte-source';
import type { ChatFiles, ChatSummary, Findings } from '../model/chat';
import type { Store } from '../model/store';
import type { Transcript } from '../model/transcript';
import type { Prints } from '../model/turn-print';
import type { Content } from '../storage/atomic-write';

/** Opens one of a chat's files. The caller closes it, and may serve it from a copy instead of the disk. */
export type Open = (path: string) => ByteSource;

/** A chat together with the way to its bytes. */
export interface Readable {
  readonly chat: ChatFiles;
  readonly open: Open;
}

export interface NewFile {
  readonly path: string;
  readonly content: Content;
  /** The stamp to expect, for a file that is not among the chat's own. */
  readonly stamp?: string;
  /** The file that this is a copy of. Undo leaves the copy alone once that one is gone. */
  readonly copiedFrom?: string;
}

/** All that Chat Rescue knows about one assistant's files. `earlier` is a sound copy that may fill a chat's gaps. */
export interface Source {
  stores(userData: string): Store[];
  /** Finds the chats without reading them. */
  list(store: Store): ChatFiles[];
  /** Reads a chat to its end, so that damage anywhere in it is found. */
  check(chat: ChatFiles, open: Open, earlier?: Readable): Findings;
  /** All that can be read of a chat. */
  read(chat: ChatFiles, open: Open, earlier?: Readable): Transcript;
  /** Corrects findings in the light of the whole store. `knownIds` is what the running assistant says that it lists. */
  review?(
    userData: string,
    chats: readonly ChatSummary[],
    knownIds?: readonly string[],
  ): Promise<readonly ChatSummary[]>;
  /** Absent for a store that is never written. Its chats get no repair and no safety copies. */
  readonly writing?: {
    /** For comparing two versions of a chat. */
    prints(chat: ChatFiles, open: Open): Prints;
    /** The files of the whole store that must change before these chats' own do. */
    prepare?(store: Store, chats: readonly ChatFiles[]): NewFile[];
    /** The files that replace a damaged chat's. */
    heal(chat: ChatSummary, open: Open, earlier?: Readable): NewFile[];
  };
}
