import * as vscode from 'vscode';

const SECTION = 'chatRescue';

interface Settings {
  readonly restorePanes: 'ask' | 'always' | 'never';
  readonly offerRepair: boolean;
  readonly safetyCopies: boolean;
  readonly storageBudget: number;
}

/** The manifest gives each setting its default. */
export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return vscode.workspace.getConfiguration(SECTION).get<Settings[Name]>(name)!;
}

export async function changeSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): Promise<void> {
  await vscode.workspace.getConfiguration(SECTION).update(name, value, vscode.ConfigurationTarget.Global);
}
