import type { Position } from '../src/model/reader-protocol';
import type { Turn } from '../src/model/transcript';
import { element } from './dom';
import { host } from './host';
import { renderGap, renderTurn } from './turn-view';

const PAGE_TURNS = 4;
const TURN_HEIGHT = 500;
/** Browsers lay out nothing taller than about 33 million pixels. */
const MAX_HEIGHT = 20_000_000;
const LOADED_MARGIN = '150% 0px';

interface Page {
  readonly view: HTMLElement;
  readonly from: number;
  loading?: { readonly done: Promise<void>; finish(): void };
}

/** A chat of any length, of which only the pages near the screen are in the document. */
export class TurnList {
  private readonly pages = new Map<Element, Page>();
  private readonly inOrder: Page[] = [];
  private readonly observer: IntersectionObserver;
  /** Stays loaded wherever the screen is, while we are on the way to it. */
  private target: Page | undefined;

  constructor(
    private readonly scroller: HTMLElement,
    private readonly length: number,
    private readonly gaps: readonly number[],
    private readonly onLoad: () => void,
  ) {
    const turnHeight = Math.min(TURN_HEIGHT, MAX_HEIGHT / length);
    const content = element('div', 'content');
    for (let from = 0; from < length; from += PAGE_TURNS) {
      const page = { view: element('section', 'page'), from };
      page.view.style.height = `${turnHeight * Math.min(PAGE_TURNS, length - from)}px`;
      this.pages.set(page.view, page);
      this.inOrder.push(page);
      content.append(page.view);
    }
    if (gaps.includes(length)) content.append(renderGap());
    scroller.replaceChildren(content);
    this.observer = new IntersectionObserver((entries) => entries.forEach((entry) => this.cameOrWent(entry)), {
      root: scroller,
      rootMargin: LOADED_MARGIN,
    });
  }

  /** The turn at the top of the screen. */
  get position(): Position | undefined {
    const { top } = this.scroller.getBoundingClientRect();
    const view = [...this.scroller.querySelectorAll<HTMLElement>('.turn')].find(
      (turn) => turn.getBoundingClientRect().bottom > top + 1,
    );
    const offset = view ? top - view.getBoundingClientRect().top : -Infinity;
    return view && offset > -this.scroller.clientHeight && !this.target
      ? { turn: Number(view.dataset.turn), offset: offset }
      : undefined;
  }

  /** Scrolls to a position, and returns the view of its turn. */
  async goTo({ turn, offset }: Position): Promise<HTMLElement | undefined> {
    const index = Math.max(Math.min(turn, this.length - 1), 0);
    const page = (this.target = this.inOrder[Math.floor(index / PAGE_TURNS)]);
    if (!page) return undefined;
    await this.load(page);
    // A short page cannot be scrolled to the top until the one after it has its true height.
    const next = this.inOrder[Math.floor(index / PAGE_TURNS) + 1];
    if (next && index > 0) await this.load(next);
    if (this.target !== page) return undefined;
    const view = page.view.querySelector<HTMLElement>(`[data-turn="${index}"]`) ?? undefined;
    if (view)
      this.scroller.scrollTop += view.getBoundingClientRect().top - this.scroller.getBoundingClientRect().top + offset;
    this.target = undefined;
    for (const { view: one } of this.inOrder) this.observer.observe(one);
    return view;
  }

  fill(from: number, turns: readonly Turn[]): void {
    const page = this.inOrder[from / PAGE_TURNS];
    if (!page?.loading) return;
    page.view.replaceChildren(
      ...turns.flatMap((turn, n) => [
        ...(this.gaps.includes(from + n) ? [renderGap()] : []),
        renderTurn(turn, from + n),
      ]),
    );
    page.view.style.height = '';
    page.loading.finish();
    this.onLoad();
  }

  dispose(): void {
    this.observer.disconnect();
  }

  private load(page: Page): Promise<void> {
    if (!page.loading) {
      let finish = () => {};
      const done = new Promise<void>((resolve) => (finish = resolve));
      page.loading = { done, finish };
      host.postMessage({ type: 'need', from: page.from, to: page.from + PAGE_TURNS });
    }
    return page.loading.done;
  }

  private cameOrWent({ target, isIntersecting, boundingClientRect }: IntersectionObserverEntry): void {
    const page = this.pages.get(target)!;
    if (isIntersecting) return void this.load(page);
    if (!page.loading || this.target || page.view.contains(document.activeElement)) return;
    // The page keeps its height, so that nothing on screen moves.
    page.view.style.height = `${boundingClientRect.height}px`;
    page.view.replaceChildren();
    page.loading.finish();
    page.loading = undefined;
  }
}
