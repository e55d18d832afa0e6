import * as vscode from 'vscode';
import { whenTab } from '../panes/layout';
import { chatTabs, isEditorAtLeast } from './tabs';

/** The oldest editor whose source was seen to know these links. An older one would open a dead text tab. */
const OPENS_AGENT_CHATS_SINCE = 151;

/** Opens a chat of Copilot's agent host. The editor ignores a link that it cannot resolve, so the tab is looked for. */
export async function openAgentChat(hostId: string): Promise<void> {
  if (!isEditorAtLeast(OPENS_AGENT_CHATS_SINCE)) {
    throw new Error(
      `VS Code ${vscode.version} cannot open Copilot’s agent chats. You can read and export this one here.`,
    );
  }
  const inFront = () => chatTabs().find((tab) => tab.isActive && tab.group.isActive);
  const before = inFront();
  await vscode.commands.executeCommand(
    'vscode.open',
    vscode.Uri.from({ scheme: 'agent-host-session', authority: 'ahp-session', path: `/${hostId}` }),
  );
  if (!(await whenTab(() => (inFront() === before ? undefined : inFront())))) {
    throw new Error('No new chat tab appeared. If the chat is not in the side panel, this editor does not know it.');
  }
}
