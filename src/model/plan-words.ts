import { describeDamage } from './damage';
import type { Origin, Relation } from './origin';
import type { Change, Plan } from './plan';
import { byteSize, count } from './wording';

const LIST_REASONS = {
  missing: 'it has no index entry',
  invalid: 'its index entry is invalid',
  hidden: 'its index entry hides it',
  discarded: 'VS Code cannot use the index as it is',
  outdated: 'its index entry lacks a title or a turn that came from elsewhere',
} as const;

const ORIGINS: Readonly<Record<Origin['from'], string>> = {
  store: 'from another workspace',
  copy: 'from its safety copy',
  transcript: 'with what only Copilot’s transcript has',
  project: 'recorded under another folder',
};

const RELATIONS: Readonly<Record<Relation, string>> = {
  new: '',
  longer: '; it has all that the chat here has, and replaces it',
  fork: '; it differs from the chat here, so both are kept',
  partial: '; those turns are marked as partial',
  attach: '; it is moved to this one',
};

const UNLIST_REASONS = {
  invalid: 'the entry is invalid, and makes VS Code discard the whole index',
  orphaned: 'its file is gone',
  empty: 'the chat is empty',
} as const;

export const VERBS: Readonly<Record<Change['kind'], { readonly todo: string; readonly done: string }>> = {
  bring: { todo: 'bring', done: 'brought' },
  heal: { todo: 'heal', done: 'healed' },
  settle: { todo: 'settle', done: 'settled' },
  list: { todo: 'list', done: 'listed' },
  unlist: { todo: 'unlist', done: 'unlisted' },
  mark: { todo: 'mark', done: 'marked' },
};

export function explainChange(change: Change): string {
  switch (change.kind) {
    case 'list':
      return LIST_REASONS[change.reason];
    case 'unlist':
      return UNLIST_REASONS[change.reason];
    case 'mark':
      return `it was ${change.mark.archived ? 'archived' : 'pinned'} where it came from`;
    case 'bring':
      return `${count(change.turns, 'turn')}, ${ORIGINS[change.origin.from]}${RELATIONS[change.relation]}`;
    case 'settle':
      return `opening it would put old text back into ${count(change.edits, 'file')}, so its undecided edits there are marked as kept`;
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
export function planNotes({ chats, changes, rebuildsDatabase, displaced }: Plan): string[] {
  const overCap = chats.filter(({ state }) => state === 'over-cap').length;
  const tooOld = changes.filter((change) => change.kind === 'bring' && change.overCap).length;
  return [
    rebuildsDatabase &&
      'The database is missing or damaged. It is rebuilt with every key that it or its backup still holds.',
    displaced > 0 &&
      `VS Code lists only its newest chats, so ${count(displaced, 'older chat')} will go over the cap. No file is lost.`,
    overCap > 0 && `${count(overCap, 'chat is', 'chats are')} over VS Code’s cap: intact, but too old for it to list.`,
    tooOld > 0 &&
      `Of what is brought, ${count(tooOld, 'chat is', 'chats are')} too old for VS Code to list. Open such a chat from “Chat Sessions”.`,
  ].filter((note) => note !== false);
}
