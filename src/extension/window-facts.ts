import * as vscode from 'vscode';
import { idsInHistory } from '../formats/roo/history-item';
import { CUSTOM_PATH_SETTING, ROO_FLAVOURS, ROO_IDS } from '../model/roo-flavours';
import { inBackground } from './log';
import type { Place } from './place';
import type { Services } from './services';

/** A server's extension host sees local files where the browser, which names the storage folders, sees remote ones. */
function uriAsTheEditorSeesIt(uri: vscode.Uri, { inBrowser }: Place): string {
  const isSeenAsRemote = inBrowser && uri.scheme === 'file' && vscode.env.remoteName;
  return (isSeenAsRemote ? uri.with({ scheme: 'vscode-remote', authority: vscode.env.remoteName }) : uri).toString();
}

/** Keeps the engine told of what only the extension host can see. */
export function registerWindowFacts({ engine, list, roo, tracker, place }: Services): vscode.Disposable[] {
  let told = '';
  const histories = new Map<string, string[]>();
  const tell = () => {
    for (const [id, adapter] of roo.connected)
      if (!histories.has(id)) histories.set(id, idsInHistory(adapter.configuration));
    const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri);
    const project = vscode.workspace.workspaceFile ?? folders[0];
    const facts = {
      projectUri: project && uriAsTheEditorSeesIt(project, place),
      folders: folders.map((uri) => ({
        uri: uriAsTheEditorSeesIt(uri, place),
        path: uri.fsPath,
        isLocal: uri.scheme === 'file',
      })),
      rooPaths: Object.fromEntries(
        ROO_IDS.map((id) => [
          id,
          vscode.workspace.getConfiguration(ROO_FLAVOURS[id].prefix).get(CUSTOM_PATH_SETTING, ''),
        ]),
      ),
      rooHistory: Object.fromEntries(histories),
      paneChatIds: [...tracker.panes, ...tracker.waiting]
        .filter(({ source }) => source !== 'vscode')
        .map(({ chatId }) => chatId)
        .sort(),
    };
    if (JSON.stringify(facts) === told) return;
    if (told !== '') list.rescanSoon();
    told = JSON.stringify(facts);
    inBackground('facts', engine.tell(facts));
  };
  tell();
  return [
    vscode.workspace.onDidChangeWorkspaceFolders(tell),
    vscode.workspace.onDidChangeConfiguration(
      (event) =>
        ROO_IDS.some((id) => event.affectsConfiguration(`${ROO_FLAVOURS[id].prefix}.${CUSTOM_PATH_SETTING}`)) && tell(),
    ),
    tracker.onDidChange(tell),
    roo.onDidChange(tell),
  ];
}
