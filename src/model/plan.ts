import type { Chat } from './chat';
import type { IndexEntry } from './chat-index';
import type { Damage } from './damage';
import { messageOf, NotNowError } from './errors';
import type { Origin, Relation } from './origin';
import type { Store } from './store';
import type { Fields } from './values';

interface ChatChange {
  readonly id: string;
  readonly title: string;
}

export interface ListChange extends ChatChange {
  readonly kind: 'list';
  readonly reason: 'missing' | 'invalid' | 'hidden' | 'discarded' | 'outdated';
  readonly entry: IndexEntry;
  /** The entry that it replaces. */
  readonly before?: unknown;
  /** The read mark that came with the chat. */
  readonly mark?: Fields;
}

export interface UnlistChange extends ChatChange {
  readonly kind: 'unlist';
  readonly reason: 'invalid' | 'orphaned' | 'empty';
}

export interface HealChange extends ChatChange {
  readonly kind: 'heal';
  readonly damage: readonly Damage[];
  readonly turns: number;
  readonly lostBytes: number;
}

/** Sets the archived or pinned mark that came with a chat. */
export interface MarkChange extends ChatChange {
  readonly kind: 'mark';
  readonly mark: Fields;
}

export interface BringChange extends ChatChange {
  readonly kind: 'bring';
  readonly origin: Origin;
  readonly relation: Relation;
  readonly turns: number;
  /** It is too old for VS Code to list. */
  readonly overCap: boolean;
}

/** Marks undecided edits as kept where their file has changed since, so that VS Code does not put the old text back. */
export interface SettleChange extends ChatChange {
  readonly kind: 'settle';
  readonly edits: number;
}

export type IndexChange = ListChange | UnlistChange | MarkChange;
export type Change = IndexChange | HealChange | BringChange | SettleChange;

/** Why nothing is written in a store. `not-now` passes by itself or once the editor has quit. */
export interface Obstacle {
  readonly kind: 'not-now' | 'failed';
  readonly message: string;
}

/** Which chats a kind of change may touch. */
export type Choice = 'all' | readonly string[];

/** What the user asked for in one store. Listing an intact chat is always allowed, since it loses nothing. */
export interface Intent {
  readonly storeId: string;
  readonly heal: Choice;
  readonly settle: Choice;
  readonly removeOrphans: Choice;
  readonly removeEmpty: Choice;
  readonly bring: readonly Origin[];
  /** The project's URI, for a storage folder that is still to be made. */
  readonly project?: string;
  /** Renames that the preview showed, for an editor that discards its index before the repair runs. */
  readonly renames: readonly { readonly id: string; readonly title: string }[];
}

export interface Plan {
  readonly store: Store;
  readonly chats: readonly Chat[];
  readonly changes: readonly Change[];
  /** What the plan brings in, with the origins whose chats are here already and may still have a title to give. */
  readonly origins: readonly Origin[];
  /** Titles that came with chats and that only an index entry can hold. */
  readonly renames: Intent['renames'];
  /** The database is missing or damaged, and writing the index rebuilds it. */
  readonly rebuildsDatabase: boolean;
  /** How many older chats VS Code will stop listing, to stay within its cap. */
  readonly displaced: number;
  readonly obstacle?: Obstacle;
}

export interface Failure {
  readonly change: Change;
  readonly obstacle: Obstacle;
}

/** What a repair did to one store. A change is `done` only if it was read back afterwards. */
export interface Outcome {
  readonly store: Store;
  readonly done: readonly Change[];
  readonly failed: readonly Failure[];
  readonly rebuiltDatabase: boolean;
  readonly obstacle?: Obstacle;
}

export function obstacleOf(error: unknown): Obstacle {
  return { kind: error instanceof NotNowError ? 'not-now' : 'failed', message: messageOf(error) };
}

export function obstaclesOf({ obstacle, failed }: Outcome): Obstacle[] {
  return [...(obstacle ? [obstacle] : []), ...failed.map((failure) => failure.obstacle)];
}

export function defaultIntent(storeId: string): Intent {
  return { storeId, heal: 'all', settle: 'all', removeOrphans: [], removeEmpty: [], bring: [], renames: [] };
}

export function allows(choice: Choice, id: string): boolean {
  return choice === 'all' || choice.includes(id);
}

/** An intent that rewrites and removes exactly what this plan shows. */
function approve({ store, changes, origins, renames }: Plan): Intent {
  const idsOf = (matches: (change: Change) => boolean) => changes.filter(matches).map((change) => change.id);
  return {
    storeId: store.id,
    heal: idsOf((change) => change.kind === 'heal'),
    settle: idsOf((change) => change.kind === 'settle'),
    removeOrphans: idsOf((change) => change.kind === 'unlist' && change.reason === 'orphaned'),
    removeEmpty: idsOf((change) => change.kind === 'unlist' && change.reason === 'empty'),
    bring: origins,
    project: store.project,
    renames,
  };
}

export function changesIndex(change: Change): change is IndexChange {
  return change.kind === 'list' || change.kind === 'unlist' || change.kind === 'mark';
}

/** A chat whose stale edits could not be settled stays unlisted, so that no one opens it and the next run finds it. */
export function withoutUnsettled<T extends Change>(changes: readonly T[], failed: readonly Failure[]): T[] {
  const unsettled = new Set(failed.flatMap(({ change }) => (change.kind === 'settle' ? change.id : [])));
  return changes.filter(({ kind, id }) => kind !== 'list' || !unsettled.has(id));
}

/** The damaged and orphaned chats that the plan leaves as they are. */
export function leftAlone({ chats, changes }: Plan): Chat[] {
  const cured = new Set(changes.filter(({ kind }) => kind !== 'list').map(({ id }) => id));
  return chats.filter(({ id, state }) => (state === 'damaged' || state === 'orphaned') && !cured.has(id));
}

export interface Job {
  readonly store: Store;
  readonly intent: Intent;
}

/** The job of applying a plan that the user has seen and agreed to. */
export function jobOf(plan: Plan): Job {
  return { store: plan.store, intent: approve(plan) };
}
