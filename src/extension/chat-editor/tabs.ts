import * as vscode from 'vscode';
import { chatUri } from '../../formats/vscode/chat-uri';
import type { Chat } from '../../model/chat';
import { minorVersionOf } from '../../model/editor-version';
import { allTabs } from '../panes/layout';

/** The oldest editor that was seen to open a chat by its URI. */
const OPENS_BY_URI_SINCE = 109;

/** In the API at run time, but not in its stable typings. */
const { TabInputChat } = vscode as { TabInputChat?: new () => object };

export function isEditorAtLeast(minor: number): boolean {
  return minorVersionOf(vscode.version) >= minor;
}

export function canOpenByUri(): boolean {
  return isEditorAtLeast(OPENS_BY_URI_SINCE);
}

export function isChatTab(tab: vscode.Tab): boolean {
  return TabInputChat !== undefined && tab.input instanceof TabInputChat;
}

export function chatTabs(): vscode.Tab[] {
  return allTabs().filter(isChatTab);
}

/** A chat tab tells nothing but its label, which is the title or the start of it. */
export function mayShow(label: string, chat: Chat): boolean {
  const start = label.replace(/…$/, '').trim();
  const titles = [chat.title, chat.entryFacts?.promptTitle ?? chat.title].map((title) => title.trim());
  return titles.some((title) => (label.endsWith('…') ? title.startsWith(start) : title === start));
}

/** Loads the chat from its file, whether or not it is indexed, or reveals the pane that has it. */
export async function openChatTab(id: string, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(chatUri(id)), { preview: false, ...options });
}

export async function moveActiveChatToSidePanel(): Promise<void> {
  await vscode.commands.executeCommand('workbench.action.chat.openInSidebar');
}

export async function showSidePanel(): Promise<void> {
  await vscode.commands.executeCommand('workbench.panel.chat.view.copilot.focus');
}
