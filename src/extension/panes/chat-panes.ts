import * as vscode from 'vscode';
import type { StoredPanes } from '../../formats/vscode/pane-keys';
import type { Chat } from '../../model/chat';
import type { Pane } from '../../model/pane';
import { chatTabs, isChatTab, mayShow } from '../chat-editor/tabs';
import type { Listing } from '../engine/listing';
import { positionOf } from './layout';

const REMEMBERED_CLOSED_TABS = 20;

/**
 * Which of VS Code's chats are in which pane. The API tells only a tab's label and nothing about the side panel, so
 * the rest comes from the editor's stored state, which a browser does not show, and from where new turns appear.
 */
export class ChatPanes {
  private chats: readonly Chat[] = [];
  private stored: StoredPanes | undefined;
  private sidePanel: string | undefined;
  private sidePanelSince = Date.now();
  private lastFocused = Date.now();
  private readonly opened = new Set<string>();
  private closedTabs: { readonly label: string; readonly at: number }[] = [];

  noteTabs({ closed }: vscode.TabChangeEvent): void {
    const labels = closed.filter(isChatTab).map(({ label }) => ({ label, at: Date.now() }));
    this.closedTabs = [...this.closedTabs, ...labels].slice(-REMEMBERED_CLOSED_TABS);
  }

  noteFocusChange(): void {
    this.lastFocused = Date.now();
  }

  noteOpened(chatId: string, where: 'tab' | 'side'): void {
    if (where === 'tab') this.opened.add(chatId);
    else [this.sidePanel, this.sidePanelSince] = [chatId, Date.now()];
  }

  noteListing({ chats, lastEmptyChat }: Listing, stored: StoredPanes | undefined): void {
    this.chats = chats.filter(({ source }) => source === 'vscode');
    // The stored state lags by up to a minute, and at a start it is the last run's, so only a change in it is news.
    if (this.stored && stored && stored.sidePanel !== this.stored.sidePanel)
      [this.sidePanel, this.sidePanelSince] = [stored.sidePanel, Date.now()];
    this.stored = stored ?? this.stored;
    const [newest] = this.chats;
    if (newest && newest.lastMessageDate > this.sidePanelSince && this.wasSentFromSidePanel(newest)) {
      [this.sidePanel, this.sidePanelSince] = [newest.id, newest.lastMessageDate];
    }
    if (lastEmptyChat > this.sidePanelSince && !this.hasUnknownTab())
      [this.sidePanel, this.sidePanelSince] = [undefined, lastEmptyChat];
  }

  current(): Pane[] {
    const unclaimed = new Set(this.chats);
    const tabs = chatTabs().flatMap((tab): Pane[] => {
      const candidates = [...unclaimed].filter((chat) => mayShow(tab.label, chat));
      const isKnown = ({ id }: Chat) => this.opened.has(id) || this.stored?.tabs.includes(id);
      const chat = candidates.length === 1 ? candidates[0] : candidates.find(isKnown);
      if (!chat) return [];
      unclaimed.delete(chat);
      return [{ source: 'vscode', chatId: chat.id, tab: positionOf(tab), recency: 0 }];
    });
    const side = [...unclaimed].find(({ id }) => id === this.sidePanel);
    return side ? [...tabs, { source: 'vscode', chatId: side.id, recency: 0 }] : tabs;
  }

  /** Every chat that a pane may hold, with each doubt resolved towards "open". */
  mayBeOpen(): string[] {
    const tabs = chatTabs();
    // VS Code loads such a chat as an empty one, so its tab does not have its title.
    const mayBeBlank = ({ damage }: Chat) =>
      damage.includes('bad-prompt') || damage.includes('bad-field') || damage.includes('hole');
    const isUnloadable = ({ damage }: Chat) => damage.includes('torn') || damage.includes('zero-bytes');
    const hasUnknownTab = this.hasUnknownTab();
    return this.chats
      .filter(
        (chat) =>
          chat.id === this.sidePanel ||
          (chat.id === this.stored?.sidePanel && !isUnloadable(chat)) ||
          tabs.some(({ label }) => mayShow(label, chat)) ||
          (hasUnknownTab && mayBeBlank(chat)),
      )
      .map(({ id }) => id);
  }

  private hasUnknownTab(): boolean {
    return chatTabs().some(({ label }) => !this.chats.some((chat) => mayShow(label, chat)));
  }

  private wasSentFromSidePanel(chat: Chat): boolean {
    const wasFocused = vscode.window.state.focused || this.lastFocused > chat.lastMessageDate;
    const tabs = [...chatTabs(), ...this.closedTabs.filter(({ at }) => at > chat.lastMessageDate)];
    return wasFocused && !tabs.some(({ label }) => mayShow(label, chat));
  }
}
