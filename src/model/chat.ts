import { canHeal, type Damage, describeDamage } from './damage';
import type { SourceId } from './store';

export interface ChatFile {
  readonly path: string;
  readonly size: number;
  readonly modified: number;
  /** Differs whenever the file may have changed. */
  readonly stamp: string;
}

/** The files of one chat, the one that its assistant opens first. */
export interface ChatFiles {
  readonly id: string;
  readonly source: SourceId;
  readonly files: readonly ChatFile[];
}

/** What VS Code derives an index entry from, beyond the title and the date. */
export interface EntryFacts {
  readonly promptTitle: string;
  readonly customTitle?: string;
  readonly created: number;
  readonly lastRequestStarted?: number;
  readonly lastRequestEnded?: number;
  readonly lastResponseState: number;
  readonly permissionLevel?: string;
}

/** What reading a chat's files found. For a damaged chat it describes what healing would give back. */
export interface Findings {
  readonly title: string;
  readonly lastMessageDate: number;
  readonly turns: number;
  readonly damage: readonly Damage[];
  /** Why an unreadable file is so, in the system's words. */
  readonly cause?: string;
  /** Bytes in which nothing whole was found. */
  readonly lostBytes?: number;
  /** The file is no chat at all, such as a settings file that strayed into the folder. */
  readonly stray?: boolean;
  /** The id inside the file is not the one in its name. */
  readonly misidentified?: boolean;
  readonly entryFacts?: EntryFacts;
  /** The folder that the chat was held in, for a store that all projects share. */
  readonly projectFolder?: string;
  /** The task that started this one. */
  readonly parentId?: string;
  /** The assistant replays a pending action when it opens the chat, so only the user may ask for that. */
  readonly actsWhenOpened?: boolean;
}

export interface ChatSummary extends ChatFiles, Findings {
  /** The files are changing and were caught halfway. That is no damage, but they must be left alone. */
  readonly beingWritten?: boolean;
}

export type ChatState = 'listed' | 'unlisted' | 'over-cap' | 'damaged' | 'orphaned' | 'empty' | 'deleted' | 'unknown';

/** A chat as the user sees it: its files weighed against the index. */
export interface Chat extends ChatSummary {
  readonly workspaceId: string;
  readonly state: ChatState;
  /** The title comes from a rename that only the index knows. */
  readonly renamed: boolean;
  readonly archived: boolean;
  /** A safety copy that is sounder or fuller than the chat's own files. */
  readonly copy?: { readonly takenAt: number; readonly turns: number };
  /** Where `turns` counts what healing would take from that copy: the turns in the chat's own files. */
  readonly ownTurns?: number;
}

/** All that it takes to find a chat again. */
export type ChatRef = Pick<Chat, 'source' | 'workspaceId' | 'id'>;

export function keyOf({ source, workspaceId, id }: ChatRef): string {
  return `${source}/${workspaceId}/${id}`;
}

export function stampOf({ files }: { readonly files: readonly Pick<ChatFile, 'stamp'>[] }): string {
  return files.map((file) => file.stamp).join('|');
}

export function lastModified({ files }: ChatFiles): number {
  return files.reduce((latest, file) => Math.max(latest, file.modified), 0);
}

export function isHealable({ damage, turns }: Findings): boolean {
  return turns > 0 && canHeal(damage);
}

export function isLost({ state }: Pick<Chat, 'state'>): boolean {
  return state === 'unlisted' || state === 'damaged';
}

export function isReadable(chat: Chat): boolean {
  return chat.turns > 0 || chat.copy !== undefined;
}

export function newestFirst(a: Pick<Findings, 'lastMessageDate'>, b: Pick<Findings, 'lastMessageDate'>): number {
  return b.lastMessageDate - a.lastMessageDate;
}

export function explainState(chat: Chat): string {
  switch (chat.state) {
    case 'listed':
      return chat.archived
        ? 'Archived: VS Code shows it only when its list of chats includes archived ones.'
        : 'Listed: the chat is intact and its assistant shows it.';
    case 'unlisted':
      return 'Not listed: the chat is intact, but its assistant does not show it. A repair lists it again.';
    case 'over-cap':
      return 'Over the cap: the chat is intact, but VS Code lists only its newest chats. It still opens from here.';
    case 'damaged':
      return `Damaged: ${describeDamage(chat.damage, chat.cause)}. ${
        isHealable(chat) ? 'A repair heals it and keeps the original.' : 'It cannot be healed and is left as it is.'
      }`;
    case 'orphaned':
      return 'Orphaned: VS Code lists this chat, but its file is gone.';
    case 'empty':
      return 'Empty: nothing was said in this chat.';
    case 'deleted':
      return 'Deleted: its file is gone, but a safety copy is kept. It can be read, restored or forgotten.';
    case 'unknown':
      return 'The chat is intact, but the index that says whether VS Code lists it cannot be read from here.';
  }
}
