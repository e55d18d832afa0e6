import type { IndexTexts } from '../../formats/vscode/index-text';
import { ROO_IDS, type RooId } from '../../model/roo-flavours';
import type { Store } from '../../model/store';
import { rooStore } from '../../sources/roo/stores';
import { type ScanOptions, StoreScanner } from '../../sources/store-scanner';
import { vscodeStore } from '../../sources/vscode/stores';
import { EditorWatch } from '../../storage/editor-watch';
import type { Place } from '../place';

/** What can change while the window runs, and only the extension host can see. */
export interface WindowFacts {
  /** The paths of the window's folders. */
  readonly folders: readonly string[];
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

  constructor(readonly place: Place) {
    this.userData = place.userData;
    this.editor = new EditorWatch(place.userData, place.appPid, place.inBrowser);
    this.scanner = new StoreScanner(this.editor);
    this.store = vscodeStore(place.userData, place.storeId);
  }

  /** Every store that can hold chats of this window. */
  get stores(): Store[] {
    return [this.store, ...ROO_IDS.map((id) => this.rooStore(id))];
  }

  storeById(id: string): Store {
    return this.stores.find((store) => store.id === id) ?? vscodeStore(this.userData, id);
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
