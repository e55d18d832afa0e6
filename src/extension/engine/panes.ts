import { EDITOR_LAYOUT_KEY, parseStoredPanes, SIDE_PANEL_KEY, type StoredPanes } from '../../formats/vscode/pane-keys';
import type { Pane } from '../../model/pane';
import { readKeys } from '../../storage/database/state-database';
import { recordClosing } from '../../storage/editor-record';
import { PaneRecord, type WindowRecord, type WindowState } from '../../storage/pane-records';
import type { EngineContext } from './context';

export function paneCalls({ editor, place, userData }: EngineContext) {
  const record = new PaneRecord(userData, place.window);
  const sharesStore = ({ key }: WindowRecord) => key.split('/')[0] === place.storeId;
  return {
    inheritPanes: (): Promise<WindowRecord | undefined> => record.inherit(),

    recordPanes(state: WindowState): void {
      record.save(state);
      if (state.closed && place.appPid) recordClosing(userData, place.appPid);
    },

    /** The panes of the other running windows that could hold one of this window's chats. */
    panesElsewhere(): Pane[] {
      return record
        .others()
        .flatMap((other) => other.panes.filter(({ source }) => source !== 'vscode' || sharesStore(other)));
    },

    /** Empty windows share one index, as do a server's windows on one folder. Each saves its own view of it. */
    isIndexShared: (): boolean => record.others().some(sharesStore),

    /** VS Code's chat panes as of its last state save, where its database can be read. */
    async storedPanes(): Promise<StoredPanes | undefined> {
      if (editor.isServer || !place.windowDatabase) return undefined;
      try {
        const [layout, sidePanel] = await readKeys(place.windowDatabase, [EDITOR_LAYOUT_KEY, SIDE_PANEL_KEY]);
        return parseStoredPanes(layout, sidePanel);
      } catch {
        // A missing or damaged database is the repair's to report.
        return undefined;
      }
    },
  };
}
