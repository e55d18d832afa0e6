import type { WindowIdentity } from '../storage/pane-records';

/** Where this window keeps its chats, and what kind of editor it belongs to. It crosses into the engine's thread. */
export interface Place {
  readonly userData: string;
  readonly storeId: string;
  /** The database with the window's own state, such as its panes. Unknown for an empty window. */
  readonly windowDatabase: string | undefined;
  readonly window: WindowIdentity;
  readonly editorVersion: string;
  /** The workbench runs in a browser, which holds the index in place of a database. */
  readonly inBrowser: boolean;
  readonly appPid: number | undefined;
}
