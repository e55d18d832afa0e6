import { fold } from '../src/model/search';
import { count } from '../src/model/wording';
import { byId } from './dom';
import { host } from './host';
import type { TurnList } from './turn-list';

const TYPING_PAUSE_MS = 150;
const MARKED_PER_TURN = 1000;

/** Finds text in the whole chat: the extension names the turns that hold it, and the page marks it in those it shows. */
export class Finder {
  private readonly input = byId('find') as HTMLInputElement;
  private readonly status = byId('matches');
  private turns: readonly number[] = [];
  private at = { turn: 0, match: 0 };
  private timer: number | undefined;

  constructor(private readonly list: () => TurnList | undefined) {
    this.input.addEventListener('input', () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.ask(this.input.value), TYPING_PAUSE_MS);
    });
    this.input.addEventListener('keydown', ({ key, shiftKey }) => {
      if (key === 'Enter') void this.step(shiftKey ? -1 : 1);
      if (key === 'Escape') byId('turns').focus();
    });
    byId('previous').addEventListener('click', () => void this.step(-1));
    byId('next').addEventListener('click', () => void this.step(1));
    document.addEventListener('keydown', (event) => {
      if (event.key !== 'f' || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
      event.preventDefault();
      this.input.select();
    });
  }

  ask(query: string): void {
    this.input.value = query;
    this.turns = [];
    this.status.textContent = query ? 'Finding…' : '';
    CSS.highlights.clear();
    if (query) host.postMessage({ type: 'find', query });
  }

  async show(query: string, turns: readonly number[]): Promise<void> {
    if (query !== this.input.value) return;
    const here = this.list()?.position?.turn ?? 0;
    this.turns = turns;
    this.status.textContent = 'No results';
    if (turns.length > 0)
      await this.goTo(
        Math.max(
          turns.findIndex((turn) => turn >= here),
          0,
        ),
        0,
      );
  }

  /** Marks the text in the turns that are in the document now. */
  mark(): void {
    if (this.turns.length === 0) return;
    const views = [...document.querySelectorAll<HTMLElement>('.turn')];
    CSS.highlights.set('match', new Highlight(...views.flatMap((view) => rangesIn(view, this.input.value))));
  }

  private async step(direction: 1 | -1): Promise<void> {
    if (this.turns.length === 0) return;
    const { turn, match } = this.at;
    const view = document.querySelector<HTMLElement>(`[data-turn="${this.turns[turn]}"]`);
    const isWithinTurn = view && rangesIn(view, this.input.value)[match + direction];
    if (isWithinTurn) await this.goTo(turn, match + direction);
    else await this.goTo((turn + direction + this.turns.length) % this.turns.length, direction > 0 ? 0 : -1);
  }

  private async goTo(turn: number, match: number): Promise<void> {
    this.at = { turn, match };
    this.status.textContent = `${turn + 1} of ${count(this.turns.length, 'turn')}`;
    const view = await this.list()?.goTo({ turn: this.turns[turn] ?? 0, offset: 0 });
    const ranges = view ? rangesIn(view, this.input.value) : [];
    const range = ranges.at(match);
    this.mark();
    if (!range) return;
    this.at = { turn, match: ranges.indexOf(range) };
    range.startContainer.parentElement?.closest('details')?.setAttribute('open', '');
    CSS.highlights.set('current', Object.assign(new Highlight(range), { priority: 1 }));
    const scroller = byId('turns');
    const distance = range.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    if (distance > scroller.clientHeight * 0.8) scroller.scrollTop += distance - scroller.clientHeight / 3;
  }
}

/** Highlighted code is split into many nodes, so the text is searched as one and then mapped back. */
function rangesIn(view: HTMLElement, query: string): Range[] {
  const nodes: { readonly node: Node; readonly start: number }[] = [];
  const walker = document.createTreeWalker(view, NodeFilter.SHOW_TEXT);
  let text = '';
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest('button, .who')) continue;
    nodes.push({ node, start: text.length });
    text += foldInPlace(node.textContent ?? '');
  }
  const term = foldInPlace(query);
  const ranges: Range[] = [];
  for (
    let at = text.indexOf(term);
    at >= 0 && ranges.length < MARKED_PER_TURN;
    at = text.indexOf(term, at + term.length)
  ) {
    const [first, last] = [
      nodes.findLast(({ start }) => start <= at)!,
      nodes.findLast(({ start }) => start < at + term.length)!,
    ];
    const range = new Range();
    range.setStart(first.node, at - first.start);
    range.setEnd(last.node, at + term.length - last.start);
    ranges.push(range);
  }
  return ranges;
}

/** Folds only what keeps its length, so that every position stays where it is. */
function foldInPlace(text: string): string {
  return text.replace(/[A-Z]+|\P{ASCII}/gu, (letters) =>
    fold(letters).length === letters.length ? fold(letters) : letters,
  );
}
