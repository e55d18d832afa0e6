import { EDITOR_LAYOUT_KEY, parseStoredPanes, SIDE_PANEL_KEY, type StoredPanes } from '../../formats/vscode/pane-keys';
import { readKeys } from '../../storage/database/state-database';
import type { EngineContext } from './context';

export function paneCalls({ editor, place }: EngineContext) {
  return {
    /** The chat panes as of the editor's last state save, where its database can be read. */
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
