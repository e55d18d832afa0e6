import * as vscode from 'vscode';
import { inScreenOrder, type Pane, withoutChatsOf } from '../../model/pane';
import type { WindowRecord, WindowState } from '../../storage/pane-records';
import type { ChatList } from '../chat-list';
import type { Engine } from '../engine/client';
import type { Listing } from '../engine/listing';
import { inBackground } from '../log';
import type { RooConnections } from '../roo/connections';
import { ChatPanes } from './chat-panes';

/** Long enough to pass the moment without a task while Roo delegates, and well within a second. */
const SETTLE_MS = 350;

/** Knows which chat is in which pane, and keeps that on disk for the next start and for other windows. */
export class PaneTracker implements vscode.Disposable {
  readonly chatPanes = new ChatPanes();
  /** The record that this window's last run left. */
  readonly lastRun: Promise<WindowRecord | undefined>;
  panes: readonly Pane[] = [];
  /** Panes of an earlier run that have not come back. They stay on record, so that another crash loses nothing. */
  waiting: readonly Pane[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly listeners: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;
  private recorded = '';
  private restoring: string | undefined;
  private isRecording = false;

  constructor(
    private readonly engine: Engine,
    private readonly list: ChatList,
    private readonly roo: RooConnections,
  ) {
    this.lastRun = engine.inheritPanes().then((record) => {
      this.waiting = record ? [...record.panes, ...withoutChatsOf(record.waiting, record.panes)] : [];
      this.restoring = record?.restoring;
      this.isRecording = true;
      return record;
    });
    const { tabGroups } = vscode.window;
    this.listeners = [
      tabGroups.onDidChangeTabs((event) => {
        this.chatPanes.noteTabs(event);
        this.updateSoon();
      }),
      tabGroups.onDidChangeTabGroups(() => this.updateSoon()),
      vscode.window.onDidChangeWindowState(() => this.chatPanes.noteFocusChange()),
      roo.onDidChange(() => this.updateSoon()),
      list.onDidScan((listing) => inBackground('panes', this.follow(listing))),
    ];
  }

  /** The panes at this very moment. */
  current(): Pane[] {
    const rooPanes = [...this.roo.connected.values()].flatMap((adapter) => adapter.panes.current());
    return [...rooPanes, ...this.chatPanes.current()].sort(inScreenOrder);
  }

  /** The chats that a pane of this or any other window may hold. Their files must not be rewritten. */
  async openChatIds(): Promise<string[]> {
    await Promise.all([this.roo.connectAll(), this.list.current().then((listing) => this.follow(listing))]);
    const panes = [...(await this.engine.panesElsewhere()), ...this.current()];
    return [...panes.map(({ chatId }) => chatId), ...this.chatPanes.mayBeOpen()];
  }

  /** Stops waiting for these panes. */
  giveUp(panes: readonly Pane[]): Promise<void> {
    this.waiting = withoutChatsOf(this.waiting, panes);
    return this.update();
  }

  /** Records the chat that is about to be restored, so that a crash on the way can be blamed on it. */
  noteRestoring(chatId: string | undefined): Promise<void> {
    this.restoring = chatId;
    return this.update();
  }

  /** Records a clean end. Roo lets go of its tasks at the same time, so the panes are those last seen before that. */
  async close(): Promise<void> {
    if (!this.isRecording) return;
    this.isRecording = false;
    await this.engine.recordPanes({ ...this.state, restoring: undefined, closed: true });
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const listener of [...this.listeners, this.changed]) listener.dispose();
  }

  private get state(): WindowState {
    return { panes: [...this.panes], waiting: [...this.waiting], restoring: this.restoring, closed: false };
  }

  private async follow(listing: Listing): Promise<void> {
    this.chatPanes.noteListing(listing, await this.engine.storedPanes());
    await this.update();
  }

  private updateSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      inBackground('panes', this.update());
    }, SETTLE_MS);
  }

  private async update(): Promise<void> {
    if (!this.isRecording) return;
    this.panes = this.current();
    this.waiting = withoutChatsOf(this.waiting, this.panes);
    const recorded = JSON.stringify(this.state);
    if (recorded === this.recorded) return;
    this.recorded = recorded;
    this.changed.fire();
    await this.engine.recordPanes(this.state);
  }
}
