import type { ChatRef } from './chat';
import type { Turn } from './transcript';

/** A place in a chat that survives turns being loaded and unloaded around it. */
export interface Position {
  readonly turn: number;
  /** Pixels from the top of that turn. */
  readonly offset: number;
}

/** What the page leaves with the editor, to be revived from. */
export interface ReaderState {
  readonly ref: ChatRef;
  readonly position: Position;
}

export interface ChatOutline {
  readonly title: string;
  readonly length: number;
  readonly gaps: readonly number[];
  /** What is wrong with the chat, if anything. */
  readonly note: string | undefined;
  readonly canReopen: boolean;
}

export type ToPage =
  | ({ readonly type: 'chat'; readonly find?: string } & ChatOutline & ReaderState)
  | { readonly type: 'turns'; readonly from: number; readonly turns: readonly Turn[] }
  | { readonly type: 'found'; readonly query: string; readonly turns: readonly number[] }
  | { readonly type: 'failed'; readonly message: string };

export type ToHost =
  | { readonly type: 'ready' }
  | { readonly type: 'need'; readonly from: number; readonly to: number }
  | { readonly type: 'find'; readonly query: string }
  | { readonly type: 'moved'; readonly position: Position }
  | { readonly type: 'copy'; readonly text: string }
  | { readonly type: 'reopen' };
