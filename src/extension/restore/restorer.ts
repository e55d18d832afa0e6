import * as vscode from 'vscode';
import { type Chat, explainState, isReadable } from '../../model/chat';
import { messageOf } from '../../model/errors';
import { isSameChat, type Pane, withoutChatsOf } from '../../model/pane';
import { isRoo, ROO_IDS } from '../../model/roo-flavours';
import { count } from '../../model/wording';
import { log } from '../log';
import { quoted, showWarning } from '../messages';
import { arrange, closeTabs, ensureColumns, frontTabs, whenTabsSettle } from '../panes/layout';
import { openChat } from '../panes/open-chat';
import { LABEL_PREFIX } from '../roo/panes';
import { rooTabs } from '../roo/view-type';
import type { Services } from '../services';
import { Queue } from '../queue';
import type { RevivedTabs } from './revived-tabs';

const MESSAGE_MS = 15_000;
const GONE = 'Its files are gone.';

interface Miss {
  readonly pane: Pane;
  readonly chat: Chat | undefined;
  readonly why: string;
}

/** Puts chats back into the panes that they were in. */
export class Restorer {
  private readonly runs = new Queue();

  constructor(
    private readonly services: Services,
    private readonly revived: RevivedTabs,
  ) {}

  /** Panes that are back already, or that the user has closed in the meantime, are passed over. */
  restore(wanted: readonly Pane[]): Promise<void> {
    return this.runs.run(async () => {
      const { tracker, list } = this.services;
      await list.rescan();
      const stillWaiting = wanted.filter((pane) => tracker.waiting.some((other) => isSameChat(pane, other)));
      const panes = withoutChatsOf(stillWaiting, tracker.current());
      if (panes.length === 0) return;
      const progress = { location: vscode.ProgressLocation.Window, title: 'Restoring chat sessions' };
      this.report(
        panes,
        await vscode.window.withProgress(progress, () => this.asOwnDoing(() => this.bringBack(panes))),
      );
    });
  }

  /** Closes the Roo tabs that no Roo stands behind, other than those of panes that may still be restored. */
  tidy(keep = this.services.tracker.waiting): Promise<void> {
    return this.runs.run(() =>
      this.asOwnDoing(async () => {
        const stale = await this.staleTabs(keep);
        if (stale.length > 0) await closeTabs(stale);
      }),
    );
  }

  private async asOwnDoing<T>(work: () => Promise<T>): Promise<T> {
    this.revived.isRestoring = true;
    try {
      return await work();
    } finally {
      this.revived.isRestoring = false;
    }
  }

  private async staleTabs(keep: readonly Pane[]): Promise<vscode.Tab[]> {
    const stale: vscode.Tab[] = [];
    for (const id of ROO_IDS.filter((id) => rooTabs(id).length > 0)) {
      const adapter = await this.services.roo.find(id);
      // Where we cannot see all of Roo's panes, only a tab with one of our labels is known to be ours to close.
      const isLive = (tab: vscode.Tab) => adapter?.panes.owns(tab) ?? !tab.label.startsWith(LABEL_PREFIX);
      stale.push(...rooTabs(id).filter((tab) => !isLive(tab) && !keep.some((pane) => pane.tab?.label === tab.label)));
    }
    return stale;
  }

  private async bringBack(panes: readonly Pane[]): Promise<Miss[]> {
    const { tracker, roo } = this.services;
    await roo.connectAll();
    const switchBack = [...roo.connected.values()].map((adapter) => adapter.rememberSettings());
    const inFront = frontTabs();
    const keep = withoutChatsOf(tracker.waiting, panes);
    await ensureColumns(Math.max(...panes.map(({ tab }) => tab?.column ?? 1)));

    const misses: Miss[] = [];
    // The pane that was used last goes last, which leaves Roo in its mode and with its API profile.
    for (const pane of panes.toSorted((a, b) => a.recency - b.recency)) {
      await tracker.noteRestoring(pane.chatId);
      const canAdopt = isRoo(pane.source) && roo.connected.get(pane.source)?.canAdoptPanels;
      const panel = canAdopt ? this.revived.take(pane) : undefined;
      const miss = await this.open(pane, panel);
      if (miss) misses.push(this.fallBackToReader(miss));
    }

    // The stale tabs go only now: they have held their groups open, and with that the columns in place.
    await closeTabs(await this.staleTabs(keep));
    for (const undo of switchBack) await undo();
    await tracker.noteRestoring(undefined);
    // Roo's page takes the focus as it loads, so the focus is put right only after that.
    for (const adapter of roo.connected.values()) await adapter.whenPagesHaveLoaded();
    await whenTabsSettle(() => tracker.current());
    const now = tracker.current();
    const placed = panes.flatMap((pane) => {
      const actual = now.find((other) => isSameChat(other, pane))?.tab;
      return pane.tab && actual ? [{ ...pane.tab, label: actual.label, column: actual.column }] : [];
    });
    await arrange(placed, inFront);
    await tracker.giveUp(misses.filter(({ why }) => why === GONE).map(({ pane }) => pane));
    return [...misses, ...this.notSeen(withoutChatsOf(panes, [...now, ...misses.map(({ pane }) => pane)]))];
  }

  private fallBackToReader(miss: Miss): Miss {
    const { pane, chat, why } = miss;
    if (!chat || !isReadable(chat)) return miss;
    this.services.readers.open(chat, { column: pane.tab?.column, preserveFocus: true });
    return { ...miss, why: `${why} It is shown in the reader instead.` };
  }

  private notSeen(panes: readonly Pane[]): Miss[] {
    return panes.map((pane) => ({ pane, chat: this.services.list.find(pane), why: 'It did not stay open.' }));
  }

  private async open(pane: Pane, panel: vscode.WebviewPanel | undefined): Promise<Miss | undefined> {
    const chat = this.services.list.find(pane);
    if (!chat) return { pane, chat, why: GONE };
    try {
      const to = pane.tab ? ({ side: false, column: pane.tab.column, panel } as const) : ({ side: true } as const);
      const result = await openChat(this.services, chat, { to, unattended: true });
      if (result.status === 'opened') return undefined;
      if (result.status === 'unsafe') return { pane, chat, why: explainState(result.chat) };
      return {
        pane,
        chat,
        why: result.status === 'gone' ? GONE : 'This version of VS Code cannot open a chat for an extension.',
      };
    } catch (error) {
      return { pane, chat, why: messageOf(error) };
    }
  }

  private report(panes: readonly Pane[], misses: readonly Miss[]): void {
    log.info(`Restored ${panes.length - misses.length} of ${count(panes.length, 'pane')}.`);
    if (misses.length === 0)
      return void vscode.window.setStatusBarMessage('$(check) Previous chat sessions restored', MESSAGE_MS);
    const reasons = misses.map(
      ({ pane, chat, why }) => `${quoted(chat?.title ?? pane.tab?.label ?? pane.chatId)} did not come back. ${why}`,
    );
    void showWarning(
      `Restored ${panes.length - misses.length} of ${count(panes.length, 'chat session')}. ${reasons.join(' ')}`,
    );
  }
}
