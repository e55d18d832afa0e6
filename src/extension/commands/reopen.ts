import * as vscode from 'vscode';
import { type Chat, explainState, isHealable, isReadable } from '../../model/chat';
import type { Pane } from '../../model/pane';
import { explainChange } from '../../model/plan-words';
import { isRoo } from '../../model/roo-flavours';
import { chatTabs, showSidePanel } from '../chat-editor/tabs';
import { confirm, quoted, showWarning } from '../messages';
import { focusTab } from '../panes/layout';
import { type Destination, openChat } from '../panes/open-chat';
import { writeChatFiles } from '../repair/repair-now';
import type { Services } from '../services';
import type { ChatNode } from '../tree/nodes';
import { registerChatCommand } from './chat-command';
import { registerCommand, runCommand } from './register';

export function registerReopenCommands(services: Services): vscode.Disposable[] {
  const hasFile = ({ files }: Chat) => files.length > 0;
  return [
    registerChatCommand(services, 'reopen', (chat) => reopen(services, chat, { side: false }), hasFile),
    registerChatCommand(services, 'reopenInSideBar', (chat) => reopen(services, chat, { side: true }), hasFile),
    registerCommand('revealPane', ({ pane }: ChatNode) => pane && reveal(services, pane)),
  ];
}

async function reveal({ roo }: Services, { source, chatId, tab }: Pane): Promise<void> {
  if (isRoo(source)) return (await roo.get(source)).reveal(chatId);
  const chatTab = chatTabs().find(({ label, group }) => label === tab?.label && group.viewColumn === tab.column);
  await (chatTab ? focusTab(chatTab) : showSidePanel());
}

async function reopen(services: Services, chat: Chat, to: Destination): Promise<void> {
  // In a browser a rename changes no file, so only asking the editor again finds it.
  if (services.place.inBrowser && chat.source === 'vscode') await services.list.refresh();
  let result = await openChat(services, chat, { to });
  if (result.status === 'unsafe' && isHealable(result.chat)) {
    await heal(services, result.chat);
    result = await openChat(services, chat, { to });
  }

  const name = quoted(chat.title);
  if (result.status === 'gone')
    void showWarning(`${name} cannot be opened: its file is gone.`, {
      'Why is it missing?': () => runCommand('whyMissing'),
    });
  if (result.status === 'unsafe') {
    const why = result.chat.beingWritten ? 'It is being written. Try again in a moment.' : explainState(result.chat);
    void showWarning(
      `${name} was not opened, because that could destroy it. ${why}`,
      isReadable(result.chat) ? { 'Read it': () => services.readers.open(chat) } : {},
    );
  }
  if (result.status === 'unknown-to-editor') {
    const message = `VS Code ${vscode.version} did not open ${name}. It opens Copilot’s agent chats from 1.151 on, and only its own and the last week’s from Copilot’s command line.`;
    void showWarning(message, { 'Read it here': () => services.readers.open(chat) });
  }
  if (result.status === 'no-uri-support') {
    const message = `VS Code ${vscode.version} cannot open a chat for an extension. Once it is listed, open it with “Chat: Show Chats”.`;
    void showWarning(message, { 'Repair chat index': () => runCommand('repair') });
  }
}

async function heal(services: Services, chat: Chat): Promise<void> {
  const plans = await services.engine.plan({ heal: [chat.id], settle: [chat.id] });
  const plan = plans.find(({ store }) => store.id === chat.workspaceId);
  const change = plan?.changes.find(({ kind }) => kind === 'heal');
  if (!plan || !change) throw new Error(plan?.obstacle?.message ?? 'The chat has changed. Try again.');
  await confirm(
    `Heal ${quoted(chat.title)} and open it?`,
    `It is damaged: ${explainChange(change)}. The original is kept, and this can be undone.`,
    'Heal and open',
  );
  const [failure] = (await writeChatFiles(services, [plan])).failed;
  if (failure) throw new Error(`${quoted(chat.title)} was not healed. ${failure.obstacle.message}`);
}
