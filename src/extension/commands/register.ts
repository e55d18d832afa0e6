import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { log } from '../log';
import { showError } from '../messages';

/** Reports what goes wrong in work that the user asked for. Their own cancelling is not an error. */
export async function reportingErrors(what: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (error instanceof vscode.CancellationError) return;
    log.error(`${what}: ${messageOf(error)}`);
    void showError(messageOf(error));
  }
}

export function registerCommand<A extends unknown[]>(name: string, run: (...args: A) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`chatRescue.${name}`, (...args: A) =>
    reportingErrors(name, () => run(...args)),
  );
}

export async function runCommand(name: string, ...args: unknown[]): Promise<void> {
  await vscode.commands.executeCommand(`chatRescue.${name}`, ...args);
}
