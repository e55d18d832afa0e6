import type { ByteSource } from '../formats/json/byte-source';
import type { ChatFiles, ChatSummary, Findings } from '../model/chat';
import type { Store } from '../model/store';
import type { Content } from '../storage/atomic-write';

/** Opens one of a chat's files. The caller closes it, and may serve it from a copy instead of the disk. */
export type Open = (path: string) => ByteSource;

export interface NewFile {
  readonly path: string;
  readonly content: Content;
  /** The stamp to expect, for a file that is not among the chat's own. */
  readonly stamp?: string;
}

/** All that Chat Rescue knows about one assistant's files. */
export interface Source {
  stores(userData: string): Store[];
  /** Finds the chats without reading them. */
  list(store: Store): ChatFiles[];
  /** Reads a chat to its end, so that damage anywhere in it is found. */
  check(chat: ChatFiles, open: Open): Findings;
  /** Corrects findings in the light of the whole store. `knownIds` is what the running assistant says that it lists. */
  review?(
    userData: string,
    chats: readonly ChatSummary[],
    knownIds?: readonly string[],
  ): Promise<readonly ChatSummary[]>;
  /** One key for each turn, the same in every version of the chat that has this turn. */
  turnKeys(chat: ChatFiles, open: Open): string[];
  /** The files that replace a damaged chat's. Absent for a store that is never written. */
  heal?(chat: ChatSummary, open: Open): NewFile[];
}
