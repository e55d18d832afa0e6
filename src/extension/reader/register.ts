import type * as vscode from 'vscode';
import { isReadable } from '../../model/chat';
import { registerChatCommand, registerChatsCommand } from '../commands/chat-command';
import { registerCommand } from '../commands/register';
import type { Services } from '../services';
import { exportChats } from './export';
import { searchChats } from './search';

export function registerReading(services: Services): vscode.Disposable[] {
  return [
    registerChatCommand(services, 'read', (chat) => services.readers.open(chat), isReadable),
    registerCommand('search', (everywhere?: unknown) => searchChats(services, everywhere === true)),
    registerChatsCommand(services, 'export', (chats) => exportChats(services, chats), isReadable),
    registerCommand('exportAll', async () => exportChats(services, (await services.list.rescan()).chats)),
  ];
}
