import { asFields, asText, parseJson } from '../../model/values';
import { chatIdOf } from './chat-uri';

export const EDITOR_LAYOUT_KEY = 'memento/workbench.parts.editor';
export const SIDE_PANEL_KEY = 'memento/interactive-session-view-copilot';

/** The ids of the chats that VS Code had open. */
export interface StoredPanes {
  readonly tabs: readonly string[];
  readonly sidePanel: string | undefined;
}

export function parseStoredPanes(layout: string | undefined, sidePanel: string | undefined): StoredPanes {
  return { tabs: chatTabsIn(parseJson(layout)), sidePanel: chatOf(sidePanel) };
}

function chatOf(stored: string | undefined): string | undefined {
  const { sessionResource, sessionId } = asFields(parseJson(stored));
  return chatIdOf(sessionResource) ?? asText(sessionId);
}

function chatTabsIn(node: unknown): string[] {
  if (typeof node !== 'object' || node === null) return [];
  const { id, value } = asFields(node);
  if (id !== 'workbench.input.chatSession') return Object.values(node).flatMap(chatTabsIn);
  const chatId = chatOf(asText(value));
  return chatId === undefined ? [] : [chatId];
}
