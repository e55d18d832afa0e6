import { type Chat, explainState } from '../model/chat';
import { groupBy } from '../model/group-by';
import { type Change, leftAlone, type Outcome, type Plan } from '../model/plan';
import { explainChange, planNotes, tally, VERBS } from '../model/plan-words';
import type { Store } from '../model/store';
import { count, shorten } from '../model/wording';
import { idShortener } from './names';
import type { CliPlan } from './repair-requests';
import type { Session } from './session';
import type { Cell } from './terminal';

const TITLE_WIDTH = 70;

type Reported = Plan & Partial<Pick<CliPlan, 'homes'>>;

export function isActionable({ changes, obstacle }: Plan): boolean {
  return changes.length > 0 || obstacle !== undefined;
}

export function isWorthReporting(plan: Plan): boolean {
  return isActionable(plan) || leftAlone(plan).length > 0;
}

function looksLikeSameProject(a: Store, b: Store): boolean {
  return a.project !== undefined && b.project !== undefined && a.name.toLowerCase() === b.name.toLowerCase();
}

/** Why a chat is left as it is and, for an orphan, where its file is. */
function whyLeft({ names }: Session, { store, homes }: Reported, chat: Chat): string {
  const places = (homes?.get(chat.id) ?? []).map((home) => {
    return `Its file is in ${names.storeId(home)} ${names.store(home)}${looksLikeSameProject(store, home) ? ', which looks like the same project' : ''}.`;
  });
  return [explainState(chat), ...places, chat.copy && `To get it back: chat-rescue restore ${chat.id}`]
    .filter(Boolean)
    .join(' ');
}

export function storeHeading({ names }: Session, store: Store): Cell[] {
  return [
    { text: names.storeId(store), colour: 'dim' },
    { text: names.store(store), colour: 'bold' },
  ];
}

export function printPlan(session: Session, plan: Reported): void {
  const { terminal, names, options } = session;
  if (options.json) return;
  const left = leftAlone(plan);
  if (options.compact) {
    const parts = [tally(plan.changes, 'todo'), left.length > 0 && `${left.length} left alone`, plan.obstacle?.message];
    return terminal.say(...storeHeading(session, plan.store), names.message(parts.filter(Boolean).join('; ')));
  }

  const shortId = idShortener([...plan.chats, ...plan.changes].map(({ id }) => id));
  const row = (verb: Cell, { id, title }: Pick<Chat, 'id' | 'title'>, why?: string): Cell[] => [
    verb,
    { text: shortId(id), colour: 'dim' },
    shorten(names.title(title), TITLE_WIDTH) + (why ? `  (${names.message(why)})` : ''),
  ];
  const isFindable = ({ id }: Chat) => plan.homes?.get(id)?.some((home) => looksLikeSameProject(plan.store, home));
  const isPlain = (change: Change) => change.kind === 'list' && change.reason === 'missing';
  terminal.say(...storeHeading(session, plan.store));
  terminal.table(
    [
      ...plan.changes.map((change) =>
        row(
          { text: VERBS[change.kind].todo, colour: 'green' },
          change,
          isPlain(change) ? undefined : explainChange(change),
        ),
      ),
      ...left.map((chat) =>
        row(
          isFindable(chat) ? { text: 'found', colour: 'bold' } : { text: 'leave', colour: 'yellow' },
          chat,
          whyLeft(session, plan, chat),
        ),
      ),
    ],
    '  ',
  );
  terminal.table(
    notesOn(plan).map((note) => [{ text: names.message(note), colour: 'yellow' }]),
    '  ',
  );
  terminal.say();
}

function notesOn(plan: Plan): string[] {
  return [...planNotes(plan), ...(plan.obstacle ? [plan.obstacle.message] : [])];
}

export function printOutcome(session: Session, { store, done, failed, obstacle, rebuiltDatabase }: Outcome): void {
  const { terminal, names } = session;
  const summary = [tally(done, 'done'), rebuiltDatabase && 'rebuilt the database'].filter(Boolean).join(', ');
  if (summary) terminal.say(...storeHeading(session, store), { text: summary, colour: 'green' });
  if (obstacle) terminal.warn(`${names.store(store)}: nothing was written. ${names.message(obstacle.message)}`);
  for (const [reason, failures] of groupBy(failed, (failure) => failure.obstacle.message)) {
    const what = `${failures.length === 1 ? `chat ${failures[0]?.change.id}` : count(failures.length, 'change')} failed`;
    terminal.warn(`${names.store(store)}: ${what}. ${names.message(reason)}`);
  }
}

export function storeJson({ names }: Session, store: Store): object {
  return { id: store.id, source: store.source, name: names.store(store), project: names.place(store.project) };
}

export function planJson(session: Session, plan: Reported, outcome?: Outcome): object {
  const { names } = session;
  const changeJson = (change: Change) => ({
    kind: change.kind,
    id: change.id,
    title: names.title(change.title),
    reason: explainChange(change),
  });
  const obstacle = outcome ? outcome.obstacle : plan.obstacle;
  return {
    ...storeJson(session, plan.store),
    changes: plan.changes.map(changeJson),
    leftAlone: leftAlone(plan).map((chat) => ({
      id: chat.id,
      title: names.title(chat.title),
      state: chat.state,
      reason: names.message(whyLeft(session, plan, chat)),
      foundIn: plan.homes
        ?.get(chat.id)
        ?.map((home) => ({ id: home.id, sameName: looksLikeSameProject(plan.store, home) })),
    })),
    notes: planNotes(plan),
    obstacle: obstacle && names.message(obstacle.message),
    done: outcome?.done.map(changeJson),
    failed: outcome?.failed.map((failure) => ({
      ...changeJson(failure.change),
      error: names.message(failure.obstacle.message),
    })),
  };
}
