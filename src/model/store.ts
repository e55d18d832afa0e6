export const SOURCE_IDS = ['vscode', 'roo', 'roo-nightly', 'zoo', 'copilot'] as const;
export type SourceId = (typeof SOURCE_IDS)[number];

/** Each assistant's name, as its users know it. */
export const SOURCE_NAMES: Readonly<Record<SourceId, string>> = {
  vscode: 'Chat',
  roo: 'Roo Code',
  'roo-nightly': 'Roo Code Nightly',
  zoo: 'Zoo Code',
  copilot: 'Copilot agent',
};

export const EMPTY_WINDOW = 'empty-window';

/** One place where an assistant keeps chats: a workspace's storage folder, or an assistant's own folder. */
export interface Store {
  /** The name of the storage folder, or a fixed name for a store that no one workspace owns. */
  readonly id: string;
  readonly source: SourceId;
  readonly name: string;
  readonly folder: string;
  /** An older place that the assistant still reads when a chat is not in `folder`. */
  readonly formerFolder?: string;
  /** Where the index is or would be, for a source that keeps it in `state.vscdb`. */
  readonly database?: string;
  /** The URI of the project's folder or `.code-workspace` file. */
  readonly project?: string;
}
