import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import type { Engine } from '../engine/client';
import { allTabs, whenTab } from '../panes/layout';
import { isChatTab, isEditorAtLeast, mayShow } from './tabs';

const { tabGroups } = vscode.window;

/** The oldest editor that was seen to open these chats. */
const OPENS_AGENT_CHATS_SINCE = 151;

/** Opens a chat of Copilot's agent host in a tab. False if the editor does not know the chat. */
export async function openAgentChat(engine: Engine, chat: Chat): Promise<boolean> {
  if (!isEditorAtLeast(OPENS_AGENT_CHATS_SINCE)) return false;
  const known = await engine.copilotHostId(chat.id);
  const path = `/${known?.session ?? chat.id}`;
  const tabsBefore = allTabs().length;
  const uri = vscode.Uri.from({ scheme: 'agent-host-copilotcli', path, fragment: known?.chat });
  await vscode.commands.executeCommand('vscode.open', uri, { preview: false });

  // The editor may have a title of its own for the chat, and may have learnt of the chat only just now.
  const isKnown = Boolean(known ?? (await engine.copilotHostId(chat.id)));
  const inFront = () => tabGroups.activeTabGroup.activeTab;
  const showsIt = (tab: vscode.Tab | undefined) => tab && isChatTab(tab) && (isKnown || mayShow(tab.label, chat));
  if (await whenTab(() => (showsIt(inFront()) ? inFront() : undefined))) return true;

  // A chat that it does not know gets a blank tab.
  const blank = inFront();
  if (blank && allTabs().length > tabsBefore && isChatTab(blank)) await tabGroups.close(blank);
  return false;
}
