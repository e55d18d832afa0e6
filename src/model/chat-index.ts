import { type Fields, isFields } from './values';

/** An entry that VS Code accepts. It may have any other fields, and they are kept. */
export interface IndexEntry extends Fields {
  readonly sessionId: string;
  readonly title: string;
  readonly lastMessageDate: number;
}

export interface ChatIndex {
  /**
   * `rejected`: VS Code discards the whole index, so it lists none of the entries.
   * `unknown`: the index is out of reach.
   */
  readonly status: 'accepted' | 'rejected' | 'unknown';
  /** Every entry that can be read, valid or not. */
  readonly entries: ReadonlyMap<string, unknown>;
  /** Read, pinned and archived marks, by chat id. */
  readonly marks: ReadonlyMap<string, Fields>;
}

export const UNKNOWN_INDEX: ChatIndex = { status: 'unknown', entries: new Map(), marks: new Map() };

export function isValidEntry(entry: unknown): entry is IndexEntry {
  return (
    isFields(entry) &&
    typeof entry.sessionId === 'string' &&
    typeof entry.title === 'string' &&
    typeof entry.lastMessageDate === 'number'
  );
}

/** Whether VS Code shows this entry of an accepted index as the chat with this id. */
export function isShown(id: string, entry: unknown): boolean {
  return (
    isValidEntry(entry) &&
    entry.sessionId === id &&
    entry.initialLocation === 'panel' &&
    !entry.isEmpty &&
    !entry.isExternal
  );
}
