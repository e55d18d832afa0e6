import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { becomesTrue } from '../waiting';

const { fs } = vscode.workspace;

const ANSWER = /ChatSessionStore index:([^\n]*)/g;
const PATIENCE_MS = 10_000;
const BACK_OFF_MS = 300;
const NO_ANSWER = 'The editor did not report its chat index. Its log level must be Info or finer.';

/**
 * The index that a browser-hosted editor has stored. It lives in IndexedDB, and the only way to it is to have the
 * editor write it to the window's log. The log's file is read, because its output channel can lose lines.
 */
export async function readIndexFromLog(): Promise<string | undefined> {
  const log = await findWindowLog();
  const deadline = performance.now() + PATIENCE_MS;
  while (performance.now() < deadline) {
    const [index, ...others] = await ask(log, deadline);
    if (index !== undefined && others.every((other) => other === index))
      return index === '' || index === 'undefined' ? undefined : index;
    // Windows that opened in the same second share a log, and must fall out of step to tell their answers apart.
    await sleep(Math.random() * BACK_OFF_MS);
  }
  throw new Error(NO_ANSWER);
}

/** The indexes that the log has gained with this window's next write, or none if another window wrote after that. */
async function ask(log: vscode.Uri, deadline: number): Promise<string[]> {
  const before = await fs.stat(log);
  await vscode.commands.executeCommand('workbench.action.chat.logChatIndex');
  let written = before;
  const isWritten = async () => (written = await fs.stat(log)).mtime !== before.mtime;
  if (!(await becomesTrue(isWritten, deadline - performance.now()))) return [];
  const bytes = await fs.readFile(log);
  if (bytes.length !== written.size) return [];
  // A full log starts again from nothing.
  const added = new TextDecoder().decode(bytes.subarray(bytes.length < before.size ? 0 : before.size));
  return Array.from(added.matchAll(ANSWER), ([, index = '']) => index.trim());
}

/** Each page load has a folder of logs. A page's `stat` tells of its own writes, so other pages' files have no time. */
async function findWindowLog(): Promise<vscode.Uri> {
  const root = vscode.Uri.parse('vscode-log:/');
  const newestFirst = (await fs.readDirectory(root))
    .map(([name]) => name)
    .sort()
    .reverse();
  for (const name of newestFirst) {
    const log = vscode.Uri.joinPath(root, name, 'window.log');
    const stat = await fs.stat(log).then(undefined, () => undefined);
    if (stat?.mtime) return log;
  }
  throw new Error('The editor keeps no log of this window, so it cannot report its chat index.');
}
