import type { SourceId } from './store';

export interface TabPosition {
  readonly column: number;
  readonly index: number;
  readonly label: string;
  /** The tab that its group shows. */
  readonly inFront: boolean;
  /** The tab that has the focus. */
  readonly active: boolean;
}

/** A chat and the place that shows it. */
export interface Pane {
  readonly source: SourceId;
  readonly chatId: string;
  /** Absent for the side bar or the side panel. */
  readonly tab?: TabPosition;
  /** Larger for a pane that was used more recently. */
  readonly recency: number;
}

export function isSameChat(a: Pick<Pane, 'source' | 'chatId'>, b: Pick<Pane, 'source' | 'chatId'>): boolean {
  return a.source === b.source && a.chatId === b.chatId;
}

export function withoutChatsOf(panes: readonly Pane[], others: readonly Pane[]): Pane[] {
  return panes.filter((pane) => !others.some((other) => isSameChat(pane, other)));
}

/** From left to right, with side panes last. */
export function inScreenOrder(a: Pane, b: Pane): number {
  return (a.tab?.column ?? Infinity) - (b.tab?.column ?? Infinity) || (a.tab?.index ?? 0) - (b.tab?.index ?? 0);
}
