import type { IndexTexts } from '../../formats/vscode/index-text';
import type { Store } from '../../model/store';
import { type ScanOptions, StoreScanner } from '../../sources/store-scanner';
import { vscodeStore } from '../../sources/vscode/stores';
import { EditorWatch } from '../../storage/editor-watch';
import type { Place } from '../place';

/** What the engine knows of its window. */
export class EngineContext {
  readonly userData: string;
  readonly editor: EditorWatch;
  readonly scanner: StoreScanner;
  /** The store of this window's VS Code chats. */
  readonly store: Store;
  /** The index as the editor last reported it, where there is no database. */
  reportedIndex: IndexTexts | undefined;

  constructor(readonly place: Place) {
    this.userData = place.userData;
    this.editor = new EditorWatch(place.userData, place.appPid, place.inBrowser);
    this.scanner = new StoreScanner(this.editor);
    this.store = vscodeStore(place.userData, place.storeId);
  }

  get stores(): Store[] {
    return [this.store];
  }

  storeById(id: string): Store {
    return this.stores.find((store) => store.id === id) ?? vscodeStore(this.userData, id);
  }

  get scanOptions(): ScanOptions {
    return { reported: new Map(this.reportedIndex ? [[this.store.id, this.reportedIndex]] : []) };
  }
}
