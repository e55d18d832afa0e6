import * as vscode from 'vscode';
import type { ExportFormat } from '../../archive/export/export';
import { type Chat, isReadable } from '../../model/chat';
import { count } from '../../model/wording';
import { log } from '../log';
import { showInfo, showWarning } from '../messages';
import type { Services } from '../services';

const FORMATS: readonly (vscode.QuickPickItem & { readonly formats: readonly ExportFormat[] })[] = [
  { label: 'Markdown', description: 'to read and to share', formats: ['markdown'] },
  {
    label: 'Markdown and JSON',
    description: '“Chat: Import Chat” accepts the JSON of VS Code’s own chats',
    formats: ['markdown', 'json'],
  },
];

export async function exportChats({ engine, place }: Services, wanted: readonly Chat[]): Promise<void> {
  const chats = wanted.filter(isReadable);
  if (chats.length === 0) return void showInfo('There is no chat with turns to export.');
  const title = `Export ${count(chats.length, 'chat')}`;
  const format = chats.some(({ source }) => source === 'vscode')
    ? await vscode.window.showQuickPick(FORMATS, { title })
    : FORMATS[0];
  if (!format) return;
  // In a remote window the chats are on this machine, so the dialog must show this machine's folders.
  const defaultUri = vscode.env.remoteName && !place.inBrowser ? vscode.Uri.file(place.userData) : undefined;
  const [folder] =
    (await vscode.window.showOpenDialog({
      title,
      defaultUri,
      canSelectFolders: true,
      canSelectFiles: false,
      openLabel: 'Export here',
    })) ?? [];
  if (!folder) return;
  if (folder.scheme !== 'file') throw new Error('Choose a folder on the machine that the chats are on.');

  const progress = { location: vscode.ProgressLocation.Notification, title };
  const refs = chats.map(({ source, workspaceId, id }) => ({ source, workspaceId, id }));
  const { written, failures } = await vscode.window.withProgress(progress, () =>
    engine.exportChats(refs, folder.fsPath, format.formats),
  );
  for (const { id } of failures) log.warn(`export ${id} failed`);
  const summary = `Wrote ${count(written.length, 'file')} to ${folder.fsPath}.`;
  const [first] = written;
  const actions = first && { Open: () => vscode.commands.executeCommand('vscode.open', vscode.Uri.file(first.path)) };
  void (failures[0]
    ? showWarning(`${summary} ${count(failures.length, 'chat')} failed: ${failures[0].message}`, actions)
    : showInfo(summary, actions));
}
