import type { JsonArray, JsonNode } from '../json/tree';
import { turnId } from './shape';
import type { TornTurns } from './torn-turns';

/** No real log skips this far, and padding up to any index that a file names would exhaust memory. */
export const MAX_HOLES = 10_000;

/**
 * A place in the list of turns where a tear may have swallowed some. Later entries address turns by position, so the
 * gap must be as wide as it was for the writer, or their answers would land on the wrong turn. The width is learnt
 * from those entries, which nearly always edit the newest turn.
 */
export class TurnGap {
  private readonly start: number;
  private width = 0;
  /** Set once the log shows that a turn was lost here and not written again. */
  private certain = false;
  private readonly cutId: string | undefined;
  private readonly addedIds = new Set<string | undefined>();

  constructor(
    private readonly turns: JsonArray,
    { before, cut, after }: Pick<TornTurns, 'before' | 'cut' | 'after'> = { before: [], after: [] },
  ) {
    this.cutId = cut?.id;
    this.put(before);
    this.start = turns.length;
    if (cut && this.indexOf(cut.id) < 0) this.resize(1);
    this.put(after);
  }

  /** A writer that noticed its failure writes the same turns again. */
  beforeAppending(first: JsonNode | undefined): void {
    const id = turnId(first);
    const salvagedAt = this.addedIds.has(id) ? this.indexOf(id) : -1;
    if (salvagedAt >= 0) this.turns.length = salvagedAt;
    else if (this.cutId === undefined || this.turnsAfter() > 0) return;
    else if (id === this.cutId) this.resize(0);
    else this.certain = true;
  }

  beforeEditing(index: number): void {
    if (index < this.start || this.turns[index] !== undefined || this.turnsAfter() < 0) return;
    const width = index + 1 - this.start - this.turnsAfter();
    if (width < (this.certain ? this.width : 0) || width > MAX_HOLES) return;
    this.certain = true;
    this.resize(width);
  }

  private turnsAfter(): number {
    return this.turns.length - this.start - this.width;
  }

  private resize(width: number): void {
    this.turns.splice(this.start, this.width, ...Array.from({ length: width }, () => undefined));
    this.width = width;
  }

  /** The tear took the entry's `i` with it, so what it meant to replace is unknown, and no turn is removed for it. */
  private put(salvaged: readonly JsonNode[]): void {
    if (salvaged.length === 0) return;
    const places = new Map(Array.from(this.turns, (turn, index) => [turnId(turn), index]));
    for (const turn of salvaged) {
      const id = turnId(turn);
      if (id === undefined || !places.has(id)) {
        places.set(id, this.turns.length);
        this.addedIds.add(id);
      }
      this.turns[places.get(id)!] = turn;
    }
  }

  private indexOf(id: string | undefined): number {
    return id === undefined ? -1 : this.turns.findLastIndex((known) => turnId(known) === id);
  }
}
