import type * as vscode from 'vscode';
import { chatFolderOf } from '../storage/user-data';
import { registerBringing } from './bring/register';
import { ChatList } from './chat-list';
import { registerFileCommands } from './commands/file-commands';
import { registerReopenCommands } from './commands/reopen';
import { registerWhyMissing } from './commands/why-missing';
import { registerCopies } from './copies/register';
import { connectEngine } from './engine/client';
import { findPlace } from './find-place';
import { inBackground, log } from './log';
import { PaneTracker } from './panes/pane-tracker';
import { Readers } from './reader/readers';
import { registerReading } from './reader/register';
import { registerRepair } from './repair/register';
import { registerRestore } from './restore/register';
import { RooConnections } from './roo/connections';
import type { Services } from './services';
import { ChatTree } from './tree/chat-tree';
import { Pins } from './tree/pins';
import { registerWindowFacts } from './window-facts';

const FEATURES = [
  registerFileCommands,
  registerReopenCommands,
  registerRepair,
  registerRestore,
  registerReading,
  registerBringing,
  registerCopies,
  registerWhyMissing,
];

let tracker: PaneTracker | undefined;

/** What it returns is for tests that run in the extension host. */
export function activate(context: vscode.ExtensionContext): { tree: ChatTree; chatFolder: string } {
  const place = findPlace(context);
  const engine = connectEngine(place);
  const list = new ChatList(place, engine);
  const roo = new RooConnections();
  tracker = new PaneTracker(engine, list, roo);
  const readers = new Readers({ context, engine });
  const pins = new Pins(context.globalState);
  const services: Services = { context, place, engine, list, roo, tracker, readers, pins };

  // The engine takes calls in order, so it knows the window and the editor's version before the first scan.
  context.subscriptions.push(log, list, roo, tracker, readers, pins, ...registerWindowFacts(services));
  inBackground('start', Promise.all([engine.recordEditor(), list.current(), roo.connectAll()]));
  context.subscriptions.push(...FEATURES.flatMap((register) => register(services)));
  return { tree: new ChatTree(services), chatFolder: chatFolderOf(place.userData, place.storeId) };
}

export async function deactivate(): Promise<void> {
  await tracker?.close();
}
