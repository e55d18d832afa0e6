import * as vscode from 'vscode';
import type { Chat } from '../model/chat';
import type { Pane } from '../model/pane';
import { FolderWatcher } from '../storage/folder-watcher';
import { BrowserIndex } from './chat-editor/browser-index';
import type { Engine } from './engine/client';
import type { Listing } from './engine/listing';
import { inBackground } from './log';
import type { Place } from './place';
import { Queue } from './queue';

const SETTLE_MS = 400;
/** Scans that a change sets off take at most about this share of the time, however large the store. */
const DUTY_CYCLE = 0.1;
const MAX_DELAY_MS = 10_000;

/** This window's chats, kept current as the disk changes. */
export class ChatList implements vscode.Disposable {
  /** Undefined until the first scan is done. */
  listing: Listing | undefined;

  private readonly changed = new vscode.EventEmitter<Listing>();
  readonly onDidChange = this.changed.event;
  private readonly scanned = new vscode.EventEmitter<Listing>();
  /** Also fires when the listing is the same as before. */
  readonly onDidScan = this.scanned.event;

  private readonly watcher = new FolderWatcher(() => this.rescanSoon());
  private readonly browserIndex: BrowserIndex | undefined;
  private readonly scans = new Queue();
  private firstScan: Promise<Listing> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private delay = SETTLE_MS;
  private holds = 0;

  constructor(
    place: Place,
    private readonly engine: Engine,
  ) {
    this.browserIndex = place.inBrowser ? new BrowserIndex(engine, () => this.rescanSoon()) : undefined;
  }

  get chats(): readonly Chat[] {
    return this.listing?.chats ?? [];
  }

  find({ source, chatId }: Pick<Pane, 'source' | 'chatId'>): Chat | undefined {
    return this.chats.find((chat) => chat.id === chatId && chat.source === source);
  }

  /** The listing, once there is one. */
  async current(): Promise<Listing> {
    return this.listing ?? (this.firstScan ??= this.rescan().finally(() => (this.firstScan = undefined)));
  }

  /** Reads the files as they are now. */
  rescan(): Promise<Listing> {
    return this.scans.run(() => this.scan(false));
  }

  /** Reads the files, and in a browser asks for the index again too. */
  refresh(): Promise<Listing> {
    return this.scans.run(() => this.scan(true));
  }

  rescanSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.holds === 0) inBackground('scan', this.rescan());
    }, this.delay);
  }

  /** Does work that changes one chat after another, with one scan at its end in place of one for each change. */
  async holdingScans<T>(work: () => Promise<T>): Promise<T> {
    this.holds++;
    try {
      return await work();
    } finally {
      this.holds--;
      this.rescanSoon();
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const owned of [this.watcher, this.browserIndex, this.changed, this.scanned]) owned?.dispose();
  }

  private async scan(asksForIndex: boolean): Promise<Listing> {
    const found = await (this.browserIndex?.list(asksForIndex) ?? this.engine.list());
    const problem = this.browserIndex?.problem;
    const listing = problem
      ? { ...found, problems: [problem, ...found.problems], digest: found.digest + problem }
      : found;
    const isNew = listing.digest !== this.listing?.digest;
    if (this.listing) this.delay = Math.min(Math.max(SETTLE_MS, listing.busyMs / DUTY_CYCLE), MAX_DELAY_MS);
    this.listing = listing;
    if (this.watcher.watch(listing.watch) || listing.chats.some((chat) => chat.beingWritten)) this.rescanSoon();
    if (isNew) this.changed.fire(listing);
    this.scanned.fire(listing);
    return listing;
  }
}
