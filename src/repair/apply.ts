import {
  type Job,
  type Change,
  changesIndex,
  type Failure,
  type Obstacle,
  obstacleOf,
  type Outcome,
  withoutUnsettled,
} from '../model/plan';
import { noteRestored } from '../archive/copies/weigh';
import type { ScanOptions, StoreScanner } from '../sources/store-scanner';
import { isUnsettled, settle } from '../storage/database/settle';
import { writeIndex } from '../storage/database/state-database';
import { pauseIfDue } from '../storage/pause';
import type { WriteDoor } from '../storage/write-door';
import type { Arrival } from './bring/arrival';
import { noteBrought } from './bring/brought-record';
import { resolveArrivals } from './bring/resolve';
import { rememberAssumedCap } from './cap-record';
import { bringChat, healChat, nameNewStore, prepareStore } from './chat-writes';
import type { Diagnosis } from './diagnose';
import { examine } from './examine';
import { entriesAfter, entryEdits, markEdits, obstacleTo, planRepair } from './plan';
import { planSettling, settleEdits } from './settle-edits';
import { verifier } from './verify';

export interface ApplyOptions extends ScanOptions {
  /** Leaves the database alone, as a running editor requires. */
  readonly filesOnly?: boolean;
}

const NOT_CONFIRMED: Obstacle = {
  kind: 'failed',
  message: 'It was written, but reading it back did not show the change.',
};

/**
 * Plans each store again from the disk as it is now, applies that, and reads the result back.
 * Files go before the index, which is planned from the files as they then are: no entry ever points at a failed heal.
 */
export async function applyRepairs(
  scanner: StoreScanner,
  door: WriteDoor,
  jobs: readonly Job[],
  options: ApplyOptions = {},
): Promise<Outcome[]> {
  const repairs = jobs.map((job) => new StoreRepair(door, job, options));
  const look = () =>
    examine(
      scanner,
      jobs.map(({ store }) => store),
      options,
    );

  if (!options.filesOnly) for (const repair of repairs) repair.settleDatabase();
  let diagnoses = await look();
  for (const [n, repair] of repairs.entries()) await repair.writeFiles(scanner, diagnoses[n]!);
  if (repairs.some((repair) => repair.hasWritten)) diagnoses = await look();

  const outcomes: Outcome[] = [];
  for (const [n, repair] of repairs.entries()) {
    const diagnosis = diagnoses[n]!;
    const wroteIndex = !options.filesOnly && (await repair.writeIndex(diagnosis));
    outcomes.push(
      repair.outcome(wroteIndex ? { ...diagnosis, ...(await scanner.readIndex(diagnosis.store, options)) } : diagnosis),
    );
  }
  return outcomes;
}

/** One store's way through a repair. A failure here is recorded, and the other chats and stores go on. */
class StoreRepair {
  private readonly written: Change[] = [];
  private readonly failed: Failure[] = [];
  private obstacle: Obstacle | undefined;
  private rebuiltDatabase = false;
  private arrived: readonly Arrival[] = [];

  constructor(
    private readonly door: WriteDoor,
    private readonly job: Job,
    private readonly options: ApplyOptions,
  ) {}

  settleDatabase(): void {
    const { id, database } = this.job.store;
    try {
      if (database && isUnsettled(database)) settle(this.door, id, database);
    } catch (error) {
      this.obstacle = obstacleOf(error);
    }
  }

  get hasWritten(): boolean {
    return this.written.length > 0;
  }

  async writeFiles(scanner: StoreScanner, diagnosis: Diagnosis): Promise<void> {
    const { door, job } = this;
    const { store } = job;
    try {
      const arrivals = new Map(
        (await resolveArrivals(scanner, diagnosis, job.intent.bring)).map((arrival) => [arrival.id, arrival]),
      );
      const chats = new Map(diagnosis.chats.map((chat) => [chat.id, chat]));
      const { changes } = planRepair(this.unlessBlocked(diagnosis), job.intent, [...arrivals.values()]);
      prepareStore(
        door,
        store,
        changes.flatMap((change) => (changesIndex(change) ? [] : (chats.get(change.id) ?? []))),
      );
      for (const change of [...planSettling(store, job.intent, changes), ...changes]) {
        if (change.kind === 'settle') this.attempt(change, () => settleEdits(door, store, change.id));
        if (change.kind === 'heal') this.attempt(change, () => healChat(door, store, chats.get(change.id)!));
        if (change.kind === 'bring' && !this.attempt(change, () => bringChat(door, store, arrivals.get(change.id)!)))
          arrivals.delete(change.id);
        await pauseIfDue();
      }
      this.arrived = this.obstacle ? [] : [...arrivals.values()];
      noteBrought(
        door.userData,
        store.id,
        this.arrived.filter(({ origin }) => origin.from === 'store').flatMap(({ id, origin }) => [id, origin.chatId]),
      );
      for (const { origin } of this.arrived)
        if (origin.from === 'copy') noteRestored(door.userData, origin.storeId, origin.chatId);
      if (this.arrived.length > 0 && !this.options.filesOnly) nameNewStore(door, store);
    } catch (error) {
      this.obstacle ??= obstacleOf(error);
    }
  }

  async writeIndex(diagnosis: Diagnosis): Promise<boolean> {
    const { store, cap, index } = diagnosis;
    const plan = planRepair(this.unlessBlocked(diagnosis), { ...this.job.intent, heal: [] }, [], this.arrived);
    const changes = withoutUnsettled(plan.changes.filter(changesIndex), this.failed);
    if (changes.length === 0 || !store.database) return false;
    try {
      const target = { storeId: store.id, database: store.database, stamp: diagnosis.database?.stamp };
      const spares = this.options.spares?.get(store.id);
      if (cap?.assumed) rememberAssumedCap(this.door.userData, store.id, cap, entriesAfter(index, changes));
      await writeIndex(this.door, { ...target, entries: entryEdits(changes), marks: markEdits(changes), spares });
      for (const change of changes) this.written.push(change);
      this.rebuiltDatabase = plan.rebuildsDatabase;
    } catch (error) {
      const obstacle = obstacleOf(error);
      for (const change of changes) this.failed.push({ change, obstacle });
    }
    return true;
  }

  outcome(diagnosis: Diagnosis): Outcome {
    const tookEffect = verifier(diagnosis);
    const unconfirmed = this.written.filter((change) => !tookEffect(change));
    return {
      store: this.job.store,
      done: this.written.filter(tookEffect),
      failed: [
        ...this.failed,
        ...unconfirmed.map((change) => ({ change, obstacle: diagnosis.obstacle ?? NOT_CONFIRMED })),
      ],
      rebuiltDatabase: this.rebuiltDatabase && diagnosis.database?.condition === 'sound',
      obstacle: this.obstacle,
    };
  }

  private attempt(change: Change, write: () => void): boolean {
    try {
      write();
      this.written.push(change);
      return true;
    } catch (error) {
      this.failed.push({ change, obstacle: obstacleOf(error) });
      return false;
    }
  }

  private unlessBlocked(diagnosis: Diagnosis): Diagnosis {
    this.obstacle ??= obstacleTo(this.job.intent, diagnosis);
    return { ...diagnosis, obstacle: this.obstacle };
  }
}
