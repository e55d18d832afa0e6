import * as vscode from 'vscode';
import { messageOf } from '../model/errors';

/** Takes ids, counts and causes. Titles and the text of chats never go here. */
export const log = vscode.window.createOutputChannel('Chat Rescue', { log: true });

/** Starts work that no one waits for, and logs its failure. */
export function inBackground(what: string, work: PromiseLike<unknown>): void {
  work.then(undefined, (error: unknown) => log.error(`${what}: ${messageOf(error)}`));
}
