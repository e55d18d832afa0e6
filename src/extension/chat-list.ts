import * as vscode from 'vscode';
import type { Chat } from '../model/chat';
import { messageOf } from '../model/errors';
import type { Pane } from '../model/pane';
import { FolderWatcher } from '../storage/folder-watcher';
import { readIndexFromLog } from './chat-editor/index-log';
import type { Engine } from './engine/client';
import type { Listing } from './engine/listing';
import { inBackground, log } from './log';
import type { Place } from './place';
import { Queue } from './waiting';

const SETTLE_MS = 400;
/** Scans that a change sets off take at most about this share of the time, however large the store. */
const DUTY_CYCLE = 0.1;

/** This window's chats, kept current as the disk changes. */
export class ChatList implements vscode.Disposable {
  /** Undefined until the first scan is done. */
  listing: Listing | undefined;

  private readonly changed = new vscode.EventEmitter<Listing>();
  readonly onDidChange = this.changed.event;
  private readonly scanned = new vscode.EventEmitter<Listing>();
  /** Also fires when the listing is the same as before. */
  readonly onDidScan = this.scanned.event;

  private readonly watcher = new FolderWatcher(() => this.refreshSoon());
  private readonly scans = new Queue();
  private timer: NodeJS.Timeout | undefined;
  private delay = SETTLE_MS;
  private indexProblem: string | undefined;

  constructor(
    private readonly place: Place,
    private readonly engine: Engine,
  ) {}

  get chats(): readonly Chat[] {
    return this.listing?.chats ?? [];
  }

  find({ source, chatId }: Pick<Pane, 'source' | 'chatId'>): Chat | undefined {
    return this.chats.find((chat) => chat.id === chatId && chat.source === source);
  }

  /** The listing, once there is one. */
  async current(): Promise<Listing> {
    return this.listing ?? this.rescan();
  }

  /** Reads the files as they are now. */
  rescan(): Promise<Listing> {
    return this.scans.run(() => this.follow());
  }

  /** Reads the files and the index as they are now. */
  refresh(): Promise<Listing> {
    return this.scans.run(async () => {
      await this.syncIndex();
      return this.publish(await this.engine.list());
    });
  }

  refreshSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      inBackground('scan', this.rescan());
    }, this.delay);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.watcher.dispose();
    this.changed.dispose();
    this.scanned.dispose();
  }

  private async follow(): Promise<Listing> {
    const start = performance.now();
    let listing = await this.engine.list();
    this.delay = Math.max(SETTLE_MS, (performance.now() - start) / DUTY_CYCLE);
    // Asking a browser for its index is slow and fills its log, so that waits for a sign that the index has changed.
    if (this.place.inBrowser && outlineOf(listing) !== outlineOf(this.listing)) {
      await this.syncIndex();
      listing = await this.engine.list();
    }
    return this.publish(listing);
  }

  private async syncIndex(): Promise<void> {
    if (!this.place.inBrowser) return;
    try {
      await this.engine.tell({ index: { index: await readIndexFromLog() } });
      this.indexProblem = undefined;
    } catch (error) {
      this.indexProblem = messageOf(error);
      log.warn(this.indexProblem);
      await this.engine.tell({ index: undefined });
    }
  }

  private publish(found: Listing): Listing {
    const listing = { ...found, problems: this.indexProblem ? [this.indexProblem, ...found.problems] : found.problems };
    const isNew = listing.digest !== this.listing?.digest || listing.problems.length !== this.listing.problems.length;
    this.listing = listing;
    if (this.watcher.watch(listing.watch)) this.refreshSoon();
    if (isNew) this.changed.fire(listing);
    this.scanned.fire(listing);
    if (listing.chats.some((chat) => chat.beingWritten)) this.refreshSoon();
    return listing;
  }
}

function outlineOf(listing: Listing | undefined): string | undefined {
  const chats = listing?.chats.filter(({ source }) => source === 'vscode');
  return chats
    ?.map(
      ({ id, state, renamed, lastMessageDate }) =>
        `${id}${state}${renamed}${state === 'listed' ? '' : lastMessageDate}`,
    )
    .sort()
    .join();
}
