import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import type { HostId } from '../../sources/copilot/host-id';
import { whenTab } from '../panes/layout';
import { chatTabs, isEditorAtLeast } from './tabs';

/** The oldest editor whose source was seen to know these links. An older one would open a dead text tab. */
const OPENS_AGENT_CHATS_SINCE = 151;

/**
 * Asks for a chat of Copilot's agent host, and says whether it was seen to open. The editor ignores a link that it
 * cannot resolve, and by default opens the chat in the side panel, into which no extension can see.
 */
export async function openAgentChat({ session, chat }: HostId): Promise<boolean> {
  if (!isEditorAtLeast(OPENS_AGENT_CHATS_SINCE)) {
    throw new Error(
      `VS Code ${vscode.version} cannot open Copilot’s agent chats. You can read and export this one here.`,
    );
  }
  const inFront = () => chatTabs().find((tab) => tab.isActive && tab.group.isActive);
  const before = inFront();
  const link = { scheme: 'agent-host-session', authority: 'ahp-session', path: `/${session}` };
  try {
    await vscode.commands.executeCommand('vscode.open', vscode.Uri.from({ ...link, query: chat && `chat=${chat}` }));
  } catch (error) {
    throw new Error(`VS Code’s agent host did not open it (${messageOf(error)}). You can read and export it here.`, {
      cause: error,
    });
  }
  const opensTabs = vscode.workspace.getConfiguration('chat.viewSessions').get('openChatIn') === 'editorArea';
  return opensTabs && (await whenTab(() => (inFront() === before ? undefined : inFront()))) !== undefined;
}
