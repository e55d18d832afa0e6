import * as vscode from 'vscode';
import type { Pane } from '../../model/pane';
import { type RooId } from '../../model/roo-flavours';
import { SOURCE_NAMES } from '../../model/store';
import { firstLine, printable, shorten } from '../../model/wording';
import { positionOf } from '../panes/layout';
import { type Internals, isProvider, panelOf, type Provider, type RooApi, TASK_EVENTS } from './internals';
import { rooTabs } from './view-type';

export const LABEL_PREFIX = 'Roo: ';
const LABEL_LENGTH = 32;

/** Which task is in which of one Roo's panes. */
export class RooPanes {
  /** Providers that Roo's command gave us, which are all that we know of without its internals. */
  private readonly adopted = new Set<Provider>();
  private readonly recency = new WeakMap<object, number>();
  private clock = 0;

  constructor(
    private readonly id: RooId,
    private readonly api: RooApi,
    private readonly internals: Internals | undefined,
    private readonly onChange: () => void,
  ) {
    if (!internals) this.follow(api);
  }

  get providers(): Provider[] {
    return [...(this.internals?.instances ?? this.adopted)].filter(isProvider);
  }

  /** The pane that the user worked in last, among those with a task. */
  get lastUsed(): Provider | undefined {
    const busy = this.providers.filter((provider) => provider.getCurrentTask());
    return busy.sort((a, b) => this.recencyOf(a) - this.recencyOf(b)).at(-1);
  }

  adopt(provider: Provider): void {
    this.adopted.add(provider);
    panelOf(provider)?.onDidDispose(() => this.adopted.delete(provider));
    this.follow(provider);
  }

  holderOf(taskId: string): Provider | undefined {
    return this.providers.find((provider) => provider.getCurrentTask()?.taskId === taskId);
  }

  tabOf(provider: Provider): vscode.Tab | undefined {
    const title = this.titleOf(provider);
    return rooTabs(this.id).find(({ label }) => label === title);
  }

  /** Whether one of Roo's panes is behind this tab. Undefined where we cannot see them all. */
  owns({ label }: vscode.Tab): boolean | undefined {
    return this.providers.some((provider) => this.titleOf(provider) === label) || (this.internals ? false : undefined);
  }

  /** Also gives each tab a label of its own: a panel's column goes stale, so only its label leads to its tab. */
  current(): Pane[] {
    const panes = this.providers.flatMap((provider): Pane[] => {
      this.follow(provider);
      const chatId = provider.getCurrentTask()?.taskId;
      const isTab = provider !== this.internals?.sidebar;
      if (isTab) this.label(provider);
      const tab = isTab ? this.tabOf(provider) : undefined;
      if (chatId === undefined) return [];
      const unplaced = { column: 1, index: 0, label: this.titleOf(provider) ?? '', inFront: false, active: false };
      return [
        {
          source: this.id,
          chatId,
          tab: isTab ? (tab ? positionOf(tab) : unplaced) : undefined,
          recency: this.recencyOf(provider),
        },
      ];
    });
    const inSidebar = this.internals ? undefined : this.api.getCurrentTaskStack().at(-1);
    return inSidebar === undefined
      ? panes
      : [...panes, { source: this.id, chatId: inSidebar, recency: this.recencyOf(this.api) }];
  }

  private recencyOf(pane: object): number {
    return this.recency.get(pane) ?? 0;
  }

  private follow(pane: Provider | RooApi): void {
    if (this.recency.has(pane)) return;
    const touch = () => {
      this.recency.set(pane, ++this.clock);
      this.onChange();
    };
    // A pane that has just appeared has just been used, though we were not yet listening.
    this.recency.set(pane, ++this.clock);
    for (const event of TASK_EVENTS) pane.on(event, touch);
    if (isProvider(pane)) panelOf(pane)?.onDidChangeViewState(({ webviewPanel }) => webviewPanel.active && touch());
  }

  private titleOf(provider: Provider): string | undefined {
    try {
      return panelOf(provider)?.title;
    } catch {
      // The panel is disposed, and Roo is still letting go of its task.
      return undefined;
    }
  }

  private label(provider: Provider): void {
    const [panel, title] = [panelOf(provider), this.titleOf(provider)];
    const task = provider.getCurrentTask();
    const prompt = task?.clineMessages?.[0]?.text;
    // A task that is still loading keeps the label that its tab came back with.
    if (!panel || title === undefined || (task && prompt === undefined && title !== SOURCE_NAMES[this.id])) return;

    const base = task
      ? LABEL_PREFIX + shorten(printable(firstLine(prompt ?? '')), LABEL_LENGTH)
      : SOURCE_NAMES[this.id];
    // Tabs that no pane is behind any more count too, since one with the same label would be taken for this one.
    const taken = [
      ...this.providers.map((other) => this.titleOf(other)),
      ...rooTabs(this.id).map(({ label }) => label),
    ];
    const isShared = this.providers.some((other) => other !== provider && this.titleOf(other) === title);
    const isNumbered = title !== base && title.replace(/ \(\d+\)$/, '') === base && taken.includes(base);
    if ((title === base || isNumbered) && !isShared) return;
    let label = base;
    for (let n = 2; task && taken.includes(label); n++) label = `${base} (${n})`;
    if (label !== title) panel.title = label;
  }
}
