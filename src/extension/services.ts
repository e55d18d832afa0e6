import type * as vscode from 'vscode';
import type { ChatList } from './chat-list';
import type { Engine } from './engine/client';
import type { PaneTracker } from './panes/pane-tracker';
import type { Place } from './place';
import type { Readers } from './reader/readers';
import type { RooConnections } from './roo/connections';
import type { Pins } from './tree/pins';

/** What every feature of the extension stands on. */
export interface Services {
  readonly context: vscode.ExtensionContext;
  readonly place: Place;
  readonly engine: Engine;
  readonly list: ChatList;
  readonly roo: RooConnections;
  readonly tracker: PaneTracker;
  readonly readers: Readers;
  readonly pins: Pins;
}
