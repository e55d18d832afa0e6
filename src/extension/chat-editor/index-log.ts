import * as vscode from 'vscode';
import { whenFound } from '../waiting';

const MARKER = 'ChatSessionStore index:';
const PATIENCE_MS = 10_000;

/**
 * The index that a browser-hosted editor has stored. It lives in IndexedDB, and the only way to it is to have the
 * editor write it to the window's log.
 */
export async function readIndexFromLog(): Promise<string | undefined> {
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse('output:rendererLog'));
  const firstNewLine = document.lineCount - 1;
  await vscode.commands.executeCommand('workbench.action.chat.logChatIndex');
  const findLine = () => {
    for (let line = document.lineCount - 1; line >= firstNewLine; line--) {
      const { text } = document.lineAt(line);
      if (text.includes(MARKER)) return text;
    }
    return undefined;
  };
  const line = await whenFound(findLine, [vscode.workspace.onDidChangeTextDocument], PATIENCE_MS);
  if (line === undefined)
    throw new Error('The editor did not report its chat index. Its log level must be Info or finer.');
  const index = line.slice(line.indexOf(MARKER) + MARKER.length).trim();
  return index === '' || index === 'undefined' ? undefined : index;
}
