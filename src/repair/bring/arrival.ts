import type { ChatFile } from '../../model/chat';
import type { Origin, Relation } from '../../model/origin';
import type { Fields } from '../../model/values';
import type { NewFile, Open } from '../../sources/source';

/** One origin, weighed against the store that it is to enter. */
export interface Arrival {
  readonly origin: Origin;
  /** Its id in the store, which for a fork is a new one. */
  readonly id: string;
  /** With `same`, the store has all of it already, and only its title and its marks may still have to travel. */
  readonly relation: Relation | 'same';
  readonly title: string;
  readonly renamed: boolean;
  readonly turns: number;
  /** Known for a chat that the cap applies to. */
  readonly lastMessageDate?: number;
  readonly mark?: Fields;
  /** The files that it replaces, as they were when they were compared. */
  readonly replaces: readonly ChatFile[];
  readonly files: (open: Open) => NewFile[];
}
