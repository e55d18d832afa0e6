import * as vscode from 'vscode';
import type { Pane } from '../../model/pane';
import { ROO_FLAVOURS, ROO_IDS, type RooId } from '../../model/roo-flavours';
import { asFields, asList } from '../../model/values';
import { inBackground } from '../log';
import type { PaneTracker } from '../panes/pane-tracker';
import { rooTabs, tabViewType } from '../roo/view-type';

const RESTORE_COMMAND = 'chatRescue.restorePanes';
const PLACEHOLDER = `<!DOCTYPE html><meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<p>This tab’s task has not been loaded yet.</p>
<p><a href="command:${RESTORE_COMMAND}">Restore previous chat sessions</a></p>`;

/**
 * The serializer for Roo's tabs. With it the editor keeps those tabs, and their place, over a reload or a crash. It
 * only holds a revived panel: loading a task from in here would deadlock, and may need the user's consent.
 */
export class RevivedTabs implements vscode.Disposable {
  private readonly held = new Map<vscode.WebviewPanel, { readonly source: RooId; readonly label: string }>();
  private readonly disposables: vscode.Disposable[];

  constructor(private readonly tracker: PaneTracker) {
    const serializers = ROO_IDS.filter((id) => !hasOwnSerializer(id)).map((id) =>
      vscode.window.registerWebviewPanelSerializer(tabViewType(id), {
        deserializeWebviewPanel: (panel) => this.hold(id, panel),
      }),
    );
    this.disposables = [...serializers, vscode.window.tabGroups.onDidChangeTabs((event) => this.noteClosed(event))];
  }

  /** While set, tabs that close are our doing and not the user's. */
  isRestoring = false;

  /** The panel that came back for this pane, if it is where the pane was. */
  take({ source, tab }: Pane): vscode.WebviewPanel | undefined {
    const [panel, held] = [...this.held].find(([, one]) => one.source === source && one.label === tab?.label) ?? [];
    if (!panel || !held) return undefined;
    if (!rooTabs(held.source).some(({ label, group }) => label === held.label && group.viewColumn === tab?.column))
      return undefined;
    this.held.delete(panel);
    return panel;
  }

  dispose(): void {
    for (const disposable of this.disposables) disposable.dispose();
  }

  private hold(source: RooId, panel: vscode.WebviewPanel): Promise<void> {
    this.held.set(panel, { source, label: panel.title });
    panel.onDidDispose(() => this.held.delete(panel));
    panel.webview.options = { enableCommandUris: [RESTORE_COMMAND] };
    panel.webview.html = PLACEHOLDER;
    return Promise.resolve();
  }

  private noteClosed({ closed }: vscode.TabChangeEvent): void {
    if (this.isRestoring) return;
    // A tab that is dragged to another group is closed in the one it leaves.
    const isGone = (label: string) => ROO_IDS.every((id) => rooTabs(id).every((tab) => tab.label !== label));
    const labels = closed.filter(({ input }) => input instanceof vscode.TabInputWebview).map(({ label }) => label);
    const dismissed = this.tracker.waiting.filter(({ tab }) => tab && labels.includes(tab.label) && isGone(tab.label));
    if (dismissed.length > 0) inBackground('panes', this.tracker.giveUp(dismissed));
  }
}

/** A view type can have one serializer only, and registering ours first would make the fork's own start fail. */
function hasOwnSerializer(id: RooId): boolean {
  const manifest = asFields(vscode.extensions.getExtension(ROO_FLAVOURS[id].extensionId)?.packageJSON);
  return asList(manifest.activationEvents).includes(`onWebviewPanel:${tabViewType(id)}`);
}
