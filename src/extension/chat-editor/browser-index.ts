import * as vscode from 'vscode';
import { stampOf } from '../../model/chat';
import { messageOf } from '../../model/errors';
import type { Engine } from '../engine/client';
import type { Listing } from '../engine/listing';
import { log } from '../log';
import { readIndexFromLog } from './index-log';
import { isChatTab } from './tabs';

/** The editor saves a chat just after its tab closes, and an open one every five seconds. */
const RECHECK_MS = [1000, 6000];

/**
 * Keeps the engine told of a browser-hosted editor's index. Asking is slow and fills the window's log, and no file
 * changes with the index, so it is asked for only after signs that it may have changed.
 */
export class BrowserIndex implements vscode.Disposable {
  problem: string | undefined;
  private isDue = true;
  private outline: string | undefined;
  private hasDoubts = false;
  private timers: NodeJS.Timeout[] = [];
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly engine: Engine,
    private readonly rescanSoon: () => void,
  ) {
    this.listeners = [
      vscode.window.tabGroups.onDidChangeTabs(
        ({ opened, closed }) => [...opened, ...closed].some(isChatTab) && this.recheckLater(),
      ),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.hasDoubts && this.recheckLater()),
    ];
  }

  /** Lists with an index that is current. */
  async list(force: boolean): Promise<Listing> {
    const first = force || this.isDue ? undefined : await this.engine.list();
    if (first && outlineOf(first) === this.outline) return first;
    await this.ask();
    const listing = await this.engine.list();
    this.outline = outlineOf(listing);
    this.hasDoubts = listing.chats.some(({ source, state }) => source === 'vscode' && state !== 'listed');
    // The editor writes a chat's file before its entry, so a change of files can be ahead of the index.
    if (first) this.recheckLater();
    return listing;
  }

  dispose(): void {
    this.timers.forEach(clearTimeout);
    for (const listener of this.listeners) listener.dispose();
  }

  private recheckLater(): void {
    const recheck = () => {
      if (!this.hasDoubts) return;
      this.isDue = true;
      this.rescanSoon();
    };
    this.timers.forEach(clearTimeout);
    this.timers = RECHECK_MS.map((delay) => setTimeout(recheck, delay));
  }

  private async ask(): Promise<void> {
    this.isDue = false;
    try {
      await this.engine.tell({ index: { index: await readIndexFromLog() } });
      this.problem = undefined;
    } catch (error) {
      // A page that was only busy answers the next time.
      if (this.problem === undefined) this.recheckLater();
      this.problem = messageOf(error);
      log.warn(this.problem);
      await this.engine.tell({ index: undefined });
    }
  }
}

function outlineOf({ chats }: Listing): string {
  const own = chats.filter(({ source }) => source === 'vscode');
  return own
    .map((chat) => `${chat.id} ${chat.state} ${chat.renamed} ${chat.state === 'listed' ? '' : stampOf(chat)}`)
    .sort()
    .join();
}
