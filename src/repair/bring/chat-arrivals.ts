import { chunksOf } from '../../formats/json/byte-source';
import type { SessionFormat } from '../../formats/vscode/session';
import { printsOf, withOwnTurnIds } from '../../formats/vscode/versions';
import { writeSession } from '../../formats/vscode/write-session';
import type { Chat, ChatFiles } from '../../model/chat';
import { canHeal } from '../../model/damage';
import type { Origin } from '../../model/origin';
import type { Store } from '../../model/store';
import { contains, type TurnPrint } from '../../model/turn-print';
import type { Fields } from '../../model/values';
import type { NewFile, Open, Readable } from '../../sources/source';
import { formatOf, openSession, primaryFile, sessionPath } from '../../sources/vscode/session-files';
import { digestOf, withFiles } from '../../storage/files';
import type { Arrival } from './arrival';
import { forkId } from './fork-id';
import { sideFiles } from './side-files';

/** A VS Code chat from somewhere else. */
export interface Incoming extends Pick<Chat, 'title' | 'renamed' | 'turns' | 'lastMessageDate' | 'entryFacts'> {
  readonly origin: Origin;
  readonly isSound: boolean;
  readonly mark: Fields | undefined;
  /** The store whose side files go with it. */
  readonly store?: Store;
  readonly bytes: (open: Open) => Readable;
}

interface Occupant {
  readonly isSound: boolean;
  /** Undefined for a file that cannot be read, which must not be replaced. */
  readonly bytes: ((open: Open) => Readable) | undefined;
}

/** What has become of chats in the store since an earlier run, and is not to be reversed. */
export interface History {
  readonly wasBrought: (id: string) => boolean;
  readonly wasDeleted: (id: string) => boolean;
}

export const NO_HISTORY: History = { wasBrought: () => false, wasDeleted: () => false };

/** Finds each incoming chat its place: of two copies the one that contains the other wins, else both are kept. */
export class ChatArrivals {
  private readonly existing: ReadonlyMap<string, Chat>;
  private readonly occupants = new Map<string, Occupant>();
  private readonly arrivals = new Map<string, Arrival>();

  constructor(
    private readonly store: Store,
    chats: readonly Chat[],
    /** Editors before 1.109 cannot read a log. */
    private readonly readsLogs: boolean,
  ) {
    this.existing = new Map(chats.filter(({ files }) => files.length > 0).map((chat) => [chat.id, chat]));
    for (const chat of this.existing.values()) {
      const isKnown = !chat.beingWritten && (chat.damage.length === 0 || canHeal(chat.damage));
      this.occupants.set(chat.id, {
        isSound: chat.damage.length === 0,
        bytes: isKnown ? (open) => ({ chat, open }) : undefined,
      });
    }
  }

  get all(): Arrival[] {
    return [...this.arrivals.values()];
  }

  add(incoming: Incoming, history: History): void {
    const placed = withFiles((open) => this.place(incoming, history, open));
    if (!placed) return;
    const { id, relation } = placed;
    if (relation === 'same' && this.arrivals.has(id)) return;

    const isFork = id !== incoming.origin.chatId;
    const title = isFork ? `${incoming.title} (copy)` : incoming.title;
    const existing = this.existing.get(id);
    if (relation !== 'same') this.occupants.set(id, incoming);
    this.arrivals.set(id, {
      ...incoming,
      id,
      ...(isFork ? { title, renamed: false } : titleFor(incoming, existing, relation)),
      // What replaces another arrival is still new to the store.
      relation: relation === 'longer' && !existing ? (isFork ? 'fork' : 'new') : relation,
      replaces: existing?.files ?? [],
      files: (open) => this.filesFor(incoming, id, isFork ? title : undefined, open),
    });
  }

  /** Goes through the chat of this id, its fork, that one's fork and so on. */
  private place(
    incoming: Incoming,
    { wasBrought, wasDeleted }: History,
    open: Open,
  ): Pick<Arrival, 'id' | 'relation'> | undefined {
    const theirs = incoming.bytes(open);
    const printsIn = ({ chat, open: from }: Readable) => printsOf(openSession(chat, from));
    let offered: readonly TurnPrint[] | undefined;
    let outgrown: string | undefined;
    let hasDeleted = false;
    let id = incoming.origin.chatId;
    for (; this.occupants.has(id) || wasDeleted(id); id = forkId(id)) {
      const occupant = this.occupants.get(id);
      const ours = occupant?.bytes?.(open);
      hasDeleted ||= !occupant;
      if (!ours) continue;
      if (haveSameBytes(ours, theirs)) return { id, relation: 'same' };
      const { turns: held, undone } = printsIn(ours);
      offered ??= printsIn(theirs).turns;
      const losesNothing = contains(offered, held);
      if (losesNothing && incoming.isSound && !occupant?.isSound) return { id, relation: 'longer' };
      const wanted = wasBrought(id) ? offered.filter(({ key }) => !undone.has(key)) : offered;
      if (contains(held, wanted)) return { id, relation: 'same' };
      if (losesNothing) outgrown ??= id;
    }
    if (outgrown !== undefined) return { id: outgrown, relation: 'longer' };
    return hasDeleted ? undefined : { id, relation: id === incoming.origin.chatId ? 'new' : 'fork' };
  }

  private filesFor(incoming: Incoming, id: string, forkTitle: string | undefined, open: Open): NewFile[] {
    const { chat, open: openTheirs } = incoming.bytes(open);
    const source = primaryFile(chat).path;
    const format = this.formatFor(id, chat);
    const rewritten = () => {
      const session = openSession(chat, openTheirs);
      const identity = { id, created: incoming.lastMessageDate, title: forkTitle };
      return writeSession(forkTitle === undefined ? session : withOwnTurnIds(session, id), format, identity);
    };
    const isExact = incoming.isSound && forkTitle === undefined && format === formatOf(source);
    const beside = incoming.store
      ? sideFiles({ store: incoming.store, id: chat.id }, { store: this.store, id }, open)
      : [];
    // The chat's own file goes last, since a second run takes it as the sign that all has arrived.
    return [
      ...beside,
      {
        path: sessionPath(this.store.folder, id, format),
        copiedFrom: incoming.store && source,
        content: isExact ? chunksOf(openTheirs(source)) : rewritten(),
      },
    ];
  }

  /** A log hides a flat file, so a chat that has a log must get a log. */
  private formatFor(id: string, incoming: ChatFiles): SessionFormat {
    if (this.existing.get(id)?.files.some(({ path }) => formatOf(path) === 'log')) return 'log';
    return this.readsLogs ? formatOf(primaryFile(incoming).path) : 'flat';
  }
}

/** A title that the user chose travels, but never over one that they chose here. */
function titleFor(
  incoming: Incoming,
  existing: Chat | undefined,
  relation: Arrival['relation'],
): Pick<Arrival, 'title' | 'renamed'> {
  const ownTitle = existing?.entryFacts?.customTitle;
  const isChosenHere =
    existing &&
    existing.turns > 0 &&
    (existing.renamed || (ownTitle !== undefined && ownTitle !== incoming.entryFacts?.customTitle));
  if (!isChosenHere) return { title: incoming.title, renamed: incoming.renamed };
  return {
    title: existing.title,
    renamed: relation === 'longer' && existing.title !== incoming.entryFacts?.customTitle,
  };
}

function haveSameBytes(a: Readable, b: Readable): boolean {
  const digest = ({ chat, open }: Readable) => digestOf(chunksOf(open(primaryFile(chat).path)));
  const sizes = ({ chat }: Readable) => chat.files.map(({ size }) => size).join();
  return sizes(a) === sizes(b) && digest(a) === digest(b);
}
