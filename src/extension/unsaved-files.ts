import * as vscode from 'vscode';

export function unsavedFiles(): string[] {
  return vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.fsPath);
}
