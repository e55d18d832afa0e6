import * as vscode from 'vscode';
import { printable, shorten } from '../model/wording';

const QUOTED_LENGTH = 60;

/** Buttons by their label. */
export type Actions = Readonly<Record<string, () => unknown>>;

type Show = (message: string, ...items: string[]) => Thenable<string | undefined>;

/** Notifications turn `[text](command:…)` into a link that runs the command, and messages can hold chat titles. */
function withoutLinks(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

async function offer(show: Show, message: string, actions: Actions): Promise<void> {
  const choice = await show(withoutLinks(message), ...Object.keys(actions));
  if (choice !== undefined) await actions[choice]?.();
}

export function showInfo(message: string, actions: Actions = {}): Promise<void> {
  return offer(vscode.window.showInformationMessage, message, actions);
}

export function showWarning(message: string, actions: Actions = {}): Promise<void> {
  return offer(vscode.window.showWarningMessage, message, actions);
}

export function showError(message: string, actions: Actions = {}): Promise<void> {
  return offer(vscode.window.showErrorMessage, message, actions);
}

/** Asks in a dialog, and throws a cancellation unless the user agrees. */
export async function confirm(message: string, detail: string, action: string): Promise<void> {
  if ((await vscode.window.showWarningMessage(message, { modal: true, detail }, action)) !== action) {
    throw new vscode.CancellationError();
  }
}

export function quoted(title: string): string {
  return `“${shorten(printable(title), QUOTED_LENGTH)}”`;
}

/** Quick picks and the status bar turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return printable(text).replaceAll('$(', '$\u200b(');
}
