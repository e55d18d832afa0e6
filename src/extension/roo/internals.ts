import type * as vscode from 'vscode';
import type { RooId } from '../../model/roo-flavours';
import { asFields } from '../../model/values';

/** Everything that we assume about Roo. A contract test holds the real extension to it. */

export interface RooTask {
  readonly taskId: string;
  readonly parentTaskId?: string;
  readonly isInitialized?: boolean;
  readonly clineMessages?: readonly { readonly ask?: string; readonly text?: string }[];
}

/** The object behind one pane. Not public. */
export interface Provider {
  readonly view?: vscode.WebviewPanel | vscode.WebviewView;
  readonly viewLaunched?: boolean;
  /** Each pane has its own cache of the history. */
  readonly taskHistoryStore?: { readonly initialized: Promise<void>; invalidate(id: string): Promise<void> };
  readonly context?: unknown;
  readonly outputChannel?: unknown;
  readonly contextProxy?: { setValue(key: string, value: unknown): Promise<void> };
  readonly mdmService?: unknown;
  getCurrentTask(): RooTask | undefined;
  showTaskWithId(id: string): Promise<void>;
  resolveWebviewView(panel: vscode.WebviewPanel): Promise<void>;
  activateProviderProfile?(profile: { name: string }, options: Record<string, boolean>): Promise<void>;
  on(event: string, listener: () => void): unknown;
}

/** The public API, and the one property of it that is not public. */
export interface RooApi {
  readonly sidebarProvider?: unknown;
  getCurrentTaskStack(): string[];
  getConfiguration(): { mode?: string; currentApiConfigName?: string; taskHistory?: unknown };
  resumeTask(id: string): Promise<void>;
  on(event: string, listener: () => void): unknown;
}

export interface Internals {
  readonly sidebar: Provider;
  /** Every pane's provider, kept current by Roo. */
  readonly instances: ReadonlySet<unknown>;
  /** Makes the provider for a tab, where this version's constructor is known. */
  readonly newProvider?: () => Provider;
}

type ProviderClass = new (...parts: unknown[]) => Provider;

export const TASK_EVENTS = ['taskCreated', 'taskFocused', 'taskUnfocused', 'taskDelegated', 'taskActive'];

/** The order of a constructor's arguments cannot be detected, so only versions whose source was read are built. */
const KNOWN_CONSTRUCTORS: Partial<Record<RooId, RegExp>> = { roo: /^3\.(?:49|5[0-2])\./ };

function hasMethods(value: unknown, names: readonly string[]): boolean {
  return names.every((name) => typeof asFields(value)[name] === 'function');
}

export function isApi(value: unknown): value is RooApi {
  return hasMethods(value, ['getCurrentTaskStack', 'getConfiguration', 'resumeTask', 'on']);
}

export function isProvider(value: unknown): value is Provider {
  return hasMethods(value, ['getCurrentTask', 'showTaskWithId', 'resolveWebviewView', 'on']);
}

export function detectInternals(
  { sidebarProvider: sidebar }: RooApi,
  id: RooId,
  version: string,
): Internals | undefined {
  if (!isProvider(sidebar)) return undefined;
  const { activeInstances: instances } = sidebar.constructor as { activeInstances?: unknown };
  if (!(instances instanceof Set) || !instances.has(sidebar)) return undefined;

  const { context, outputChannel, contextProxy, mdmService } = sidebar;
  const canBuild = KNOWN_CONSTRUCTORS[id]?.test(version) && context && outputChannel && contextProxy;
  const build = () =>
    new (sidebar.constructor as ProviderClass)(context, outputChannel, 'editor', contextProxy, mdmService);
  return { sidebar, instances, newProvider: canBuild ? build : undefined };
}

export function panelOf({ view }: Provider): vscode.WebviewPanel | undefined {
  return view && 'reveal' in view ? view : undefined;
}

/** Whether Roo has read the task, saved it again and now waits for the user. */
export function isWaiting(task: RooTask): boolean {
  return (
    task.isInitialized !== false && (task.clineMessages === undefined || task.clineMessages.at(-1)?.ask !== undefined)
  );
}

/** Whether replacing the task would interrupt nothing. */
export function isAtRest(task: RooTask): boolean {
  return /^(?:resume_|completion_result)/.test(task.clineMessages?.at(-1)?.ask ?? '');
}
