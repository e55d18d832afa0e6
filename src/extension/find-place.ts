import path from 'node:path';
import * as vscode from 'vscode';
import { EMPTY_WINDOW } from '../model/store';
import type { Place } from './place';

/** A second window on a server gets the storage folder `<id>-1`, while its chats stay under `<id>`. */
const NUMBERED_FOLDER = /^(-?[\da-f]+)-\d+$/;

export function findPlace({ storageUri, globalStorageUri }: vscode.ExtensionContext): Place {
  const folder = storageUri && path.basename(path.dirname(storageUri.fsPath));
  return {
    userData: path.resolve(globalStorageUri.fsPath, '..', '..', '..'),
    storeId: folder?.replace(NUMBERED_FOLDER, '$1') ?? EMPTY_WINDOW,
    windowDatabase: storageUri && path.resolve(storageUri.fsPath, '..', 'state.vscdb'),
    folders: (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath),
    editorVersion: vscode.version,
    inBrowser: vscode.env.uiKind === vscode.UIKind.Web,
    appPid: Number(process.env.VSCODE_PID) || undefined,
  };
}
