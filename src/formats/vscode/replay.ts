import type { Damage } from '../../model/damage';
import { asFields } from '../../model/values';
import type { ByteSource } from '../json/byte-source';
import { fieldsOf, itemsOf, type JsonArray, type JsonNode, type JsonObject, opened, valueOf } from '../json/tree';
import { type LogEntry, PUSH, readLogItems, REPLACE, SET, UNSET, valueOfEntry } from './log-entries';
import { isTurnsPath, type Path } from './shape';
import { salvageTurns } from './torn-turns';
import { MAX_HOLES, TurnGap } from './turn-gap';

/** The state that a chat file describes, as far as it could be read. */
export interface RawSession {
  readonly state: JsonObject;
  readonly damage: ReadonlySet<Damage>;
  readonly lostBytes: number;
  /** The turns that the log shows being removed, which is the user's doing and no loss. */
  readonly removed: readonly JsonNode[];
}

const PENDING = 0;

type Container = JsonObject | JsonArray;

/** Applies a log's entries as VS Code does, but notes what would make VS Code give up and carries on. */
export function replayLog(source: ByteSource): RawSession {
  const replay = new Replay();
  for (const item of readLogItems(source)) {
    if (item.type === 'fault') replay.damage.add(item.damage);
    else if (item.type === 'entry') replay.apply(item.entry);
    else replay.salvage(item.entry, source, item.start, item.end);
  }
  return replay;
}

class Replay implements RawSession {
  state: JsonObject = new Map();
  readonly damage = new Set<Damage>();
  lostBytes = 0;
  readonly removed: JsonNode[] = [];

  private started = false;
  private gap: TurnGap | undefined;

  apply(entry: LogEntry): void {
    if (entry.kind === REPLACE) return this.replace(valueOfEntry(entry));
    if (!this.started) {
      this.damage.add('no-first-line');
      this.gap = new TurnGap(this.turns());
      this.started = true;
    }
    // An entry that fails because of earlier damage is no damage of its own.
    if (this.edit(entry) || this.gap) return;
    if (!this.makeUpForMissingLine(entry) || !this.edit(entry)) this.damage.add('bad-entry');
  }

  salvage(entry: LogEntry, source: ByteSource, start: number, end: number): void {
    const value = valueOfEntry(entry);
    const head = entry.kind === REPLACE && value instanceof Map ? value : undefined;
    const turns = isTurnsPath(entry.path) ? value : head?.get('requests');
    const torn = salvageTurns({ source, start, end, tree: entry.value, turns });

    for (const [key, member] of head ?? []) if (key !== 'requests') this.state.set(key, member);
    for (const [key, member] of torn.fields) if (!this.state.has(key)) this.state.set(key, member);
    // Whatever entry a tear starts in, it can run on through later ones that added turns.
    this.alignGapWith(entry.path);
    this.gap = new TurnGap(this.turns(), torn);
    if (torn.tornAgain) this.gap = new TurnGap(this.turns());
    this.damage.add('torn');
    this.lostBytes += torn.lostBytes;
    this.started = true;
  }

  /**
   * A write that failed outright leaves no tear, and later entries then aim past the last turn. They are meant for that
   * turn if it is still waiting for its answer, and otherwise for the one that was lost.
   */
  private makeUpForMissingLine({ path: [key, index] = [] }: LogEntry): boolean {
    if (key !== 'requests' || typeof index !== 'number') return false;
    const turns = this.turns();
    const last = fieldsOf(turns.at(-1));
    const isWaiting = last && !last.has('result') && asFields(valueOf(last.get('modelState'))).value === PENDING;
    if (!isWaiting || index < turns.length || !isIndexFor(turns, index)) return false;
    turns.splice(-1, 0, ...Array.from({ length: index + 1 - turns.length }, () => undefined));
    return true;
  }

  private alignGapWith([key, index]: Path = []): void {
    if (key === 'requests' && typeof index === 'number') this.gap?.beforeEditing(index);
  }

  private replace(value: JsonNode | undefined): void {
    const state = fieldsOf(value);
    if (!state) {
      this.damage.add('bad-entry');
      return;
    }
    this.state = state;
    this.started = true;
    this.gap = undefined;
  }

  private turns(): JsonArray {
    const turns = itemsOf(this.state.get('requests')) ?? [];
    this.state.set('requests', turns);
    return turns;
  }

  private edit(entry: LogEntry): boolean {
    const { kind, path } = entry;
    if (!path || (kind !== SET && kind !== PUSH && kind !== UNSET)) return false;
    const key = path.at(-1);
    if (key === undefined) return true;
    this.alignGapWith(path);

    const parent = this.containerAt(path.slice(0, -1));
    if (!parent) return false;
    if (kind === PUSH) return this.push(parent, key, entry);
    if (isTurnsPath(path)) this.gap = undefined;
    return assign(parent, key, kind === SET ? valueOfEntry(entry) : undefined);
  }

  private push(parent: Container, key: string | number, entry: LogEntry): boolean {
    const { length, path } = entry;
    const added = entry.value ? itemsOf(valueOfEntry(entry)) : [];
    const items = itemsOf(memberOf(parent, key)) ?? [];
    if (!added || !assign(parent, key, items)) return false;

    if (isTurnsPath(path)) {
      if (length === undefined) this.gap?.beforeAppending(added[0]);
      else for (const turn of items.slice(Number(length))) if (turn) this.removed.push(turn);
    }
    const canResize = isIndexFor(items, length);
    if (canResize) items.length = length;
    for (const item of added) items.push(item);
    return canResize || length === undefined;
  }

  private containerAt(path: Path): Container | undefined {
    let container: Container = this.state;
    for (const key of path) {
      const member = opened(memberOf(container, key));
      if (!(member instanceof Map || Array.isArray(member))) return undefined;
      assign(container, key, member);
      container = member;
    }
    return container;
  }
}

function isIndexFor(items: JsonArray, index: unknown): index is number {
  return typeof index === 'number' && Number.isInteger(index) && index >= 0 && index <= items.length + MAX_HOLES;
}

function memberOf(container: Container, key: string | number): JsonNode | undefined {
  return container instanceof Map ? container.get(String(key)) : container[Number(key)];
}

function assign(container: Container, key: string | number, value: JsonNode | undefined): boolean {
  if (container instanceof Map) {
    if (value) container.set(String(key), value);
    else container.delete(String(key));
    return true;
  }
  const index = Number(key);
  if (!isIndexFor(container, index)) return false;
  container[index] = value;
  return true;
}
