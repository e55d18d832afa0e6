import * as vscode from 'vscode';
import { ROO_FLAVOURS, type RooId } from '../../model/roo-flavours';
import { SOURCE_NAMES } from '../../model/store';
import { asFields, asText } from '../../model/values';
import { whenTab } from '../panes/layout';
import { becomesTrue } from '../waiting';
import {
  detectInternals,
  type Internals,
  isApi,
  isAtRest,
  isProvider,
  isWaiting,
  panelOf,
  type Provider,
  type RooApi,
  type RooTask,
} from './internals';
import { RooPanes } from './panes';
import { tabViewType } from './view-type';

const OPEN_PATIENCE_MS = 60_000;
const PAGE_PATIENCE_MS = 15_000;

export interface TaskToOpen {
  readonly id: string;
  /** The tasks above it, nearest first. */
  readonly ancestors: readonly string[];
  readonly hasSubtasks: boolean;
}

export interface TabPlace {
  readonly column: vscode.ViewColumn;
  /** A panel that the editor revived for this task. */
  readonly panel?: vscode.WebviewPanel;
}

/** The way to one running Roo: through its internals, else its command, else its public API. */
export class RooAdapter {
  readonly panes: RooPanes;
  readonly name: string;
  private readonly internals: Internals | undefined;

  /** Undefined if this Roo is not installed, is disabled or runs in another extension host. */
  static async connect(id: RooId, onChange: () => void): Promise<RooAdapter | undefined> {
    const extension = vscode.extensions.getExtension<unknown>(ROO_FLAVOURS[id].extensionId);
    const api = await extension?.activate();
    return extension && isApi(api) ? new RooAdapter(id, extension, api, onChange) : undefined;
  }

  private constructor(
    readonly id: RooId,
    private readonly extension: vscode.Extension<unknown>,
    private readonly api: RooApi,
    onChange: () => void,
  ) {
    this.name = SOURCE_NAMES[id];
    this.internals = detectInternals(api, id, asText(asFields(extension.packageJSON).version) ?? '');
    this.panes = new RooPanes(id, api, this.internals, onChange);
  }

  get canAdoptPanels(): boolean {
    return this.internals?.newProvider !== undefined;
  }

  get sidebar(): 'empty' | 'at-rest' | 'busy' {
    const task = this.internals?.sidebar.getCurrentTask();
    if (task) return isAtRest(task) ? 'at-rest' : 'busy';
    return this.api.getCurrentTaskStack().length > 0 ? 'busy' : 'empty';
  }

  get configuration(): unknown {
    return this.api.getConfiguration();
  }

  async reveal(taskId: string): Promise<void> {
    const holder = this.panes.holderOf(taskId);
    const panel = holder && panelOf(holder);
    if (panel) panel.reveal(this.panes.tabOf(holder)?.group.viewColumn);
    else await this.command('SidebarProvider.focus');
  }

  async whenPagesHaveLoaded(): Promise<void> {
    const isLoading = (provider: Provider) => provider.viewLaunched === false && this.panes.tabOf(provider)?.isActive;
    await becomesTrue(() => !this.panes.providers.some(isLoading), PAGE_PATIENCE_MS);
  }

  /** Has every pane read these tasks' history items again. */
  async reread(taskIds: readonly string[], providers = this.panes.providers): Promise<void> {
    for (const { taskHistoryStore: store } of providers) {
      await store?.initialized;
      for (const id of taskIds) await store?.invalidate(id);
    }
  }

  /** False if this Roo gives us no hold on a tab. */
  async openInTab(task: TaskToOpen, place: TabPlace): Promise<boolean> {
    const provider = this.internals?.newProvider
      ? await this.buildTab(this.internals.newProvider(), place)
      : await this.askForTab(place);
    if (!provider) return false;
    try {
      await this.show(provider, task);
    } catch (error) {
      if (!provider.getCurrentTask()) panelOf(provider)?.dispose();
      throw error;
    }
    this.panes.current();
    await whenTab(() => this.panes.tabOf(provider));
    return true;
  }

  /** Replaces whatever the side bar holds. */
  async openInSidebar(task: TaskToOpen): Promise<void> {
    if (this.internals) return this.show(this.internals.sidebar, task);
    // The public API works from a cached history, and saving that back erases the links between tasks.
    if (task.hasSubtasks || task.ancestors.length > 0) {
      throw new Error(
        `This version of ${this.name} could unlink the task from its subtasks. Open it from ${this.name}’s own history.`,
      );
    }
    await this.api.resumeTask(task.id);
    await this.expect(() => this.api.getCurrentTaskStack().at(-1) === task.id);
  }

  /** Opening a task switches the mode and the API profile for all panes. The returned function switches back. */
  rememberSettings(): () => Promise<void> {
    const provider = this.panes.lastUsed;
    const { mode, currentApiConfigName: name } = this.api.getConfiguration();
    return async () => {
      await provider?.contextProxy?.setValue('mode', mode);
      if (name)
        await provider?.activateProviderProfile?.({ name }, { persistModeConfig: false, persistTaskHistory: false });
    };
  }

  private async buildTab(provider: Provider, { column, panel: revived }: TabPlace): Promise<Provider> {
    const panel =
      revived ??
      vscode.window.createWebviewPanel(
        tabViewType(this.id),
        this.name,
        { viewColumn: column, preserveFocus: true },
        { retainContextWhenHidden: true },
      );
    const icon = (theme: string) =>
      vscode.Uri.joinPath(this.extension.extensionUri, 'assets', 'icons', `panel_${theme}.png`);
    panel.iconPath = { light: icon('light'), dark: icon('dark') };
    await provider.resolveWebviewView(panel);
    this.panes.adopt(provider);
    return provider;
  }

  private async askForTab({ column }: TabPlace): Promise<Provider | undefined> {
    const known = this.panes.providers;
    const isRunningSubtask = (task: RooTask | undefined) => task?.parentTaskId !== undefined && !isAtRest(task);
    // Each new pane of Zoo's takes a running subtask for the remains of a crash, and unlinks it from its parent.
    if (this.id === 'zoo' && known.some((pane) => isRunningSubtask(pane.getCurrentTask()))) {
      throw new Error(
        `A new tab would cut ${this.name}’s running subtask off from its parent. Try again once it is done.`,
      );
    }
    const provider = await this.command('openInNewTab').then(undefined, () => undefined);
    // Some versions answer with a tab that they already had, and it may be working on a task.
    if (!isProvider(provider) || (known.includes(provider) && provider.getCurrentTask())) return undefined;
    this.panes.adopt(provider);
    const panel = panelOf(provider);
    if (!panel) return provider;
    panel.reveal(column);
    await vscode.commands.executeCommand('workbench.action.keepEditor');
    return provider;
  }

  private async show(provider: Provider, { id, ancestors }: TaskToOpen): Promise<void> {
    // A pane saves back what it has cached, and a stale item would erase the links between a task and its subtasks.
    await this.reread([id, ...ancestors], [provider]);
    await provider.showTaskWithId(id);
    // Roo goes on loading after it has answered, and another open that overlaps with that can wipe a title.
    await this.expect(() => {
      const task = provider.getCurrentTask();
      return task?.taskId === id && isWaiting(task);
    });
  }

  private async expect(isOpen: () => boolean): Promise<void> {
    if (!(await becomesTrue(isOpen, OPEN_PATIENCE_MS)))
      throw new Error(`${this.name} did not finish opening the task.`);
  }

  private command(name: string): Thenable<unknown> {
    return vscode.commands.executeCommand(`${ROO_FLAVOURS[this.id].prefix}.${name}`);
  }
}
