import type { Chat } from './chat';
import type { IndexEntry } from './chat-index';
import { type Damage, describeDamage } from './damage';
import { messageOf, NotNowError } from './errors';
import type { Store } from './store';
import { byteSize, count } from './wording';

interface ChatChange {
  readonly id: string;
  readonly title: string;
}

export interface ListChange extends ChatChange {
  readonly kind: 'list';
  readonly reason: 'missing' | 'invalid' | 'hidden' | 'discarded';
  readonly entry: IndexEntry;
  /** The entry that it replaces. */
  readonly before?: unknown;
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

export type Change = ListChange | UnlistChange | HealChange;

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
  readonly removeOrphans: Choice;
  readonly removeEmpty: Choice;
  /** Renames that the preview showed, for an editor that discards its index before the repair runs. */
  readonly renames: readonly { readonly id: string; readonly title: string }[];
}

export interface Plan {
  readonly store: Store;
  readonly chats: readonly Chat[];
  readonly changes: readonly Change[];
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
  return { storeId, heal: 'all', removeOrphans: [], removeEmpty: [], renames: [] };
}

export function allows(choice: Choice, id: string): boolean {
  return choice === 'all' || choice.includes(id);
}

/** An intent that rewrites and removes exactly what this plan shows. */
export function approve({ store, changes, chats }: Plan): Intent {
  const idsOf = (matches: (change: Change) => boolean) => changes.filter(matches).map((change) => change.id);
  return {
    storeId: store.id,
    heal: idsOf((change) => change.kind === 'heal'),
    removeOrphans: idsOf((change) => change.kind === 'unlist' && change.reason === 'orphaned'),
    removeEmpty: idsOf((change) => change.kind === 'unlist' && change.reason === 'empty'),
    renames: chats.filter((chat) => chat.renamed).map(({ id, title }) => ({ id, title })),
  };
}

export function changesIndex(change: Change): change is ListChange | UnlistChange {
  return change.kind === 'list' || change.kind === 'unlist';
}

const LIST_REASONS = {
  missing: 'it has no index entry',
  invalid: 'its index entry is invalid',
  hidden: 'its index entry hides it',
  discarded: 'VS Code cannot use the index as it is',
} as const;

const UNLIST_REASONS = {
  invalid: 'the entry is invalid, and makes VS Code discard the whole index',
  orphaned: 'its file is gone',
  empty: 'the chat is empty',
} as const;

export const VERBS: Readonly<Record<Change['kind'], { readonly todo: string; readonly done: string }>> = {
  list: { todo: 'list', done: 'listed' },
  unlist: { todo: 'unlist', done: 'unlisted' },
  heal: { todo: 'heal', done: 'healed' },
};

export function explainChange(change: Change): string {
  switch (change.kind) {
    case 'list':
      return LIST_REASONS[change.reason];
    case 'unlist':
      return UNLIST_REASONS[change.reason];
    case 'heal': {
      const lost = change.lostBytes > 0 ? `, not ${byteSize(change.lostBytes)} without a whole turn` : '';
      return `${describeDamage(change.damage)}; recovers ${count(change.turns, 'turn')}${lost}`;
    }
  }
}

/** Such as "listed 12 chats, healed 1 chat". */
export function tally(changes: readonly { readonly kind: string }[], tense: 'todo' | 'done'): string {
  return Object.entries(VERBS)
    .map(([kind, verbs]) => [verbs[tense], changes.filter((change) => change.kind === kind).length] as const)
    .filter(([, amount]) => amount > 0)
    .map(([verb, amount]) => `${verb} ${count(amount, 'chat')}`)
    .join(', ');
}

/** What the user should know about a plan beyond its changes. */
export function planNotes({ chats, rebuildsDatabase, displaced }: Plan): string[] {
  const overCap = chats.filter(({ state }) => state === 'over-cap').length;
  return [
    rebuildsDatabase &&
      'The database is missing or damaged. It is rebuilt with every key that it or its backup still holds.',
    displaced > 0 &&
      `VS Code lists only its newest chats, so ${count(displaced, 'older chat')} will go over the cap. No file is lost.`,
    overCap > 0 && `${count(overCap, 'chat is', 'chats are')} over VS Code’s cap: intact, but too old for it to list.`,
  ].filter((note) => note !== false);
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
