import { findStoresAndRemains } from '../../archive/copies/weigh';
import type { IndexTexts } from '../../formats/vscode/index-text';
import type { Chat } from '../../model/chat';
import { belongsTo } from '../../model/project';
import { ROO_IDS, type RooId } from '../../model/roo-flavours';
import type { Store } from '../../model/store';
import type { Evidence } from '../../repair/projects/evidence';
import { copilotStore } from '../../sources/copilot/source';
import { rooStore } from '../../sources/roo/stores';
import { type ScanOptions, StoreScanner } from '../../sources/store-scanner';
import { vscodeStore } from '../../sources/vscode/stores';
import { EditorWatch } from '../../storage/editor-watch';
import type { Place } from '../place';

/** What can change while the window runs, and only the extension host can see. */
export interface WindowFacts {
  /** The URI of the window's folder or workspace file. */
  readonly projectUri?: string;
  readonly folders: readonly { readonly uri: string; readonly path: string; readonly isLocal: boolean }[];
  /** The index as the editor last reported it, where there is no database. */
  readonly index?: IndexTexts;
  readonly rooPaths: Partial<Record<RooId, string>>;
  /** The tasks that each running Roo says that it lists. */
  readonly rooHistory: Partial<Record<RooId, readonly string[]>>;
  /** Chats that are in a pane here, whichever project they belong to. */
  readonly paneChatIds: readonly string[];
}

/** What the engine knows of its window. */
export class EngineContext {
  readonly userData: string;
  readonly editor: EditorWatch;
  readonly scanner: StoreScanner;
  /** The store of this window's VS Code chats. */
  readonly store: Store;
  facts: WindowFacts = { folders: [], rooPaths: {}, rooHistory: {}, paneChatIds: [] };
  /** The stores that evidence ties to this window's project. */
  leads: readonly { readonly store: Store; readonly evidence: Evidence }[] = [];

  constructor(readonly place: Place) {
    this.userData = place.userData;
    this.editor = new EditorWatch(place.userData, place.appPid, place.inBrowser);
    this.scanner = new StoreScanner(this.editor);
    this.store = { ...vscodeStore(place.userData, place.storeId), name: 'This window' };
  }

  /** Every store that can hold chats of this window. */
  get stores(): Store[] {
    return [this.store, ...ROO_IDS.map((id) => this.rooStore(id)), copilotStore()];
  }

  /** Whether a chat of one of those stores belongs to this window. */
  readonly includes = (chat: Chat): boolean => {
    const { folders, paneChatIds } = this.facts;
    return (
      belongsTo(
        chat,
        folders.map(({ path }) => path),
      ) || paneChatIds.includes(chat.id)
    );
  };

  storeById(id: string): Store {
    const isIt = (store: Store) => store.id === id;
    return this.stores.find(isIt) ?? findStoresAndRemains(this.userData).find(isIt) ?? vscodeStore(this.userData, id);
  }

  get scanOptions(): ScanOptions {
    const { index, rooHistory } = this.facts;
    return {
      reported: new Map(index ? [[this.store.id, index]] : []),
      knownIds: new Map(ROO_IDS.flatMap((id) => (rooHistory[id] ? [[this.rooStore(id).id, rooHistory[id]]] : []))),
    };
  }

  private rooStore(id: RooId): Store {
    return rooStore(this.userData, id, this.facts.rooPaths[id]);
  }
}
