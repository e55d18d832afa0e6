import type * as vscode from 'vscode';
import { ChatList } from './chat-list';
import { registerFileCommands } from './commands/file-commands';
import { registerReopenCommands } from './commands/reopen';
import { connectEngine } from './engine/client';
import { findPlace } from './find-place';
import { inBackground, log } from './log';
import { PaneTracker } from './panes/pane-tracker';
import { registerRepair } from './repair/register';
import { registerRestore } from './restore/register';
import { RooConnections } from './roo/connections';
import type { Services } from './services';
import { ChatTree } from './tree/chat-tree';
import { registerWindowFacts } from './window-facts';

const FEATURES = [registerFileCommands, registerReopenCommands, registerRepair, registerRestore];

let tracker: PaneTracker | undefined;

export function activate(context: vscode.ExtensionContext): { tree: ChatTree } {
  const place = findPlace(context);
  const engine = connectEngine(place);
  const list = new ChatList(place, engine);
  const roo = new RooConnections();
  tracker = new PaneTracker(engine, list, roo);
  const services: Services = { context, place, engine, list, roo, tracker };

  // The engine takes calls in order, so it knows the window and the editor's version before the first scan.
  context.subscriptions.push(log, list, roo, tracker, ...registerWindowFacts(services));
  inBackground('start', Promise.all([engine.recordEditor(), list.refresh(), roo.connectAll()]));
  context.subscriptions.push(...FEATURES.flatMap((register) => register(services)));
  return { tree: new ChatTree(services) };
}

export async function deactivate(): Promise<void> {
  await tracker?.close();
}
