import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';
import { showInfo } from '../messages';
import type { Services } from '../services';
import { registerChatCommand, registerChatsCommand } from './chat-command';
import { registerCommand } from './register';

export function registerFileCommands(services: Services): vscode.Disposable[] {
  const { pins } = services;
  const reveal = async ({ files: [file] }: Chat) => {
    if (!file) throw new Error('This chat’s file is gone.');
    // A browser cannot show the server's folders.
    if (services.place.inBrowser)
      void showInfo(`The chat’s file is ${file.path}`, {
        'Copy path': () => vscode.env.clipboard.writeText(file.path),
      });
    else await vscode.commands.executeCommand('revealFileInOS', vscode.Uri.file(file.path));
  };
  return [
    registerChatCommand(services, 'revealFile', reveal, ({ files }) => files.length > 0),
    registerChatCommand(services, 'copyId', ({ id }) => vscode.env.clipboard.writeText(id)),
    registerChatsCommand(
      services,
      'pin',
      (chats) => pins.set(chats, true),
      ({ id }) => !pins.ids.has(id),
    ),
    registerChatsCommand(
      services,
      'unpin',
      (chats) => pins.set(chats, false),
      ({ id }) => pins.ids.has(id),
    ),
    registerCommand('refresh', () => services.list.refresh()),
  ];
}
