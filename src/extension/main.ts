import type * as vscode from 'vscode';
import { ChatList } from './chat-list';
import { registerFileCommands } from './commands/file-commands';
import { connectEngine } from './engine/client';
import { findPlace } from './find-place';
import { inBackground, log } from './log';
import { ChatTree } from './tree/chat-tree';

export function activate(context: vscode.ExtensionContext): { tree: ChatTree } {
  const place = findPlace(context);
  const engine = connectEngine(place);
  const list = new ChatList(place, engine);
  const services = { context, place, engine, list };
  const tree = new ChatTree(services);
  context.subscriptions.push(log, list, ...registerFileCommands(services));
  inBackground(
    'start',
    engine.recordEditor().then(() => list.refresh()),
  );
  return { tree };
}
