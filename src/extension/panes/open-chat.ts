import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import { isSameChat } from '../../model/pane';
import { isRoo, type RooId } from '../../model/roo-flavours';
import { openAgentChat } from '../chat-editor/agent-chats';
import { canOpenByUri, chatTabs, mayShow, moveActiveChatToSidePanel, openChatTab } from '../chat-editor/tabs';
import { confirm, quoted } from '../messages';
import type { RooAdapter, TabPlace, TaskToOpen } from '../roo/adapter';
import type { Services } from '../services';
import { Queue } from '../queue';
import { closeEmptyGroups, whenTab } from './layout';

export type Destination = { readonly side: true } | ({ readonly side: false } & Partial<TabPlace>);

export interface OpenRequest {
  readonly to: Destination;
  /** We are restoring, so nothing may be asked, replaced or replayed. */
  readonly unattended?: boolean;
}

export type OpenResult =
  | { readonly status: 'opened' }
  /** Its assistant could destroy it, so it was not handed over. */
  | { readonly status: 'unsafe'; readonly chat: Chat }
  | { readonly status: 'gone' | 'no-uri-support' | 'unknown-to-editor' };

/** Roo stacks a task twice, or wipes a title, when two opens overlap. */
const opens = new Queue();

/** The one way into an assistant's pane: reveal the chat if it is open, else check it, copy it and hand it over. */
export function openChat(services: Services, chat: Chat, request: OpenRequest): Promise<OpenResult> {
  return opens.run(async () => {
    const { engine, tracker, roo } = services;
    const { source } = chat;
    if (source === 'vscode' && !canOpenByUri()) return { status: 'no-uri-support' };
    if (source === 'copilot') return { status: (await openAgentChat(engine, chat)) ? 'opened' : 'unknown-to-editor' };
    const adapter = isRoo(source) ? await roo.get(source) : undefined;
    const isThis = (pane: Parameters<typeof isSameChat>[0]) => isSameChat(pane, { source, chatId: chat.id });
    if (adapter && tracker.current().some(isThis)) {
      if (!request.unattended) await adapter.reveal(chat.id);
      return { status: 'opened' };
    }
    // With one chat in two panes, the idle one saves its old state over the other's work.
    if ((await engine.panesElsewhere()).some(isThis)) throw new Error('It is open in another window.');

    const [clearance] = await engine.clearForHandOver(chat.workspaceId, {
      ids: [chat.id],
      openChatIds: await tracker.openChatIds(),
      unsavedFiles: vscode.workspace.textDocuments.flatMap(({ isDirty, uri }) => (isDirty ? uri.fsPath : [])),
    });
    if (clearance?.obstacle)
      throw new Error(`It could not be made safe to open, so it was not opened. ${clearance.obstacle.message}`);
    if (!clearance?.chat || clearance.chat.files.length === 0) return { status: 'gone' };
    if (!clearance.ready) return { status: 'unsafe', chat: clearance.chat };

    if (adapter) await openTask(services, adapter, clearance.chat, request);
    else await openInChatEditor(services, clearance.chat, request);
    return { status: 'opened' };
  });
}

async function openInChatEditor({ tracker }: Services, chat: Chat, { to, unattended }: OpenRequest): Promise<void> {
  await openChatTab(chat.id, to.side ? {} : { viewColumn: to.column, preserveFocus: unattended });
  const tab = await whenTab(() => chatTabs().find((one) => one.isActive && mayShow(one.label, chat)));
  if (!tab) throw new Error('VS Code did not open it. Its chat features may be turned off or not set up.');
  if (to.side) {
    await moveActiveChatToSidePanel();
    const hasLeft = await whenTab(() => (chatTabs().includes(tab) ? undefined : tab));
    if (!hasLeft) throw new Error('VS Code opened it in a tab, but did not move it to the side panel.');
  }
  tracker.chatPanes.noteOpened(chat.id, to.side ? 'side' : 'tab');
}

async function openTask(
  { list }: Services,
  adapter: RooAdapter,
  chat: Chat,
  { to, unattended }: OpenRequest,
): Promise<void> {
  if (chat.actsWhenOpened) {
    const risk = `${adapter.name} replays the task’s pending action when it opens it, and auto-approval could run it.`;
    if (unattended) throw new Error(`${risk} Reopen it from the tree when you are ready.`);
    await confirm(`Open ${quoted(chat.title)}?`, risk, 'Open');
  }
  const task = taskToOpen(adapter.id, chat, list.chats);
  // A restore never takes the side bar from a task: a tab does as well.
  if (!to.side || (unattended && adapter.sidebar !== 'empty')) {
    const place = { column: vscode.ViewColumn.Active, ...to };
    const hasTab = await adapter.openInTab(task, place);
    if (!unattended && !adapter.canAdoptPanels) await closeEmptyGroups();
    if (hasTab) return unattended ? undefined : adapter.reveal(chat.id);
  }
  if (unattended && adapter.sidebar !== 'empty')
    throw new Error(`This version of ${adapter.name} can restore only its side bar, which is in use.`);
  if (adapter.sidebar === 'busy')
    await confirm(
      `Stop the task in ${adapter.name}’s side bar?`,
      `${quoted(chat.title)} would take its place.`,
      'Stop and open',
    );
  await adapter.openInSidebar(task);
  if (!unattended) await adapter.reveal(chat.id);
}

function taskToOpen(source: RooId, chat: Chat, chats: readonly Chat[]): TaskToOpen {
  const parents = new Map(chats.filter((other) => other.source === source).map(({ id, parentId }) => [id, parentId]));
  const ancestors = new Set<string>();
  for (let id = chat.parentId; id !== undefined && !ancestors.has(id); id = parents.get(id)) ancestors.add(id);
  return { id: chat.id, ancestors: [...ancestors], hasSubtasks: [...parents.values()].includes(chat.id) };
}
