import type * as vscode from 'vscode';
import type { ChatList } from './chat-list';
import type { Engine } from './engine/client';
import type { PaneTracker } from './panes/pane-tracker';
import type { Place } from './place';
import type { RooConnections } from './roo/connections';

/** What every feature of the extension stands on. */
export interface Services {
  readonly context: vscode.ExtensionContext;
  readonly place: Place;
  readonly engine: Engine;
  readonly list: ChatList;
  readonly roo: RooConnections;
  readonly tracker: PaneTracker;
}
