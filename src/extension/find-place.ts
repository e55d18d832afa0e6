import { randomUUID } from 'node:crypto';
import path from 'node:path';
import * as vscode from 'vscode';
import { EMPTY_WINDOW } from '../model/store';
import type { Place } from './place';

/** A second window on a server gets the storage folder `<id>-1`, while its chats stay under `<id>`. */
const NUMBERED_FOLDER = /^(-?[\da-f]+)-\d+$/;

export function findPlace(context: vscode.ExtensionContext): Place {
  const { storageUri, globalStorageUri } = context;
  const slot = storageUri && path.basename(path.dirname(pathOf(storageUri)));
  const storeId = slot?.replace(NUMBERED_FOLDER, '$1') ?? EMPTY_WINDOW;
  const appPid = Number(process.env.VSCODE_PID) || undefined;
  return {
    userData: path.resolve(pathOf(globalStorageUri), '..', '..', '..'),
    storeId,
    windowDatabase: storageUri && path.resolve(pathOf(storageUri), '..', 'state.vscdb'),
    window: {
      key: slot ? storeId : `${storeId}/${emptyWindowId(context)}`,
      slot: slot ?? '',
      appPid: appPid ?? process.ppid,
    },
    editorVersion: vscode.version,
    inBrowser: vscode.env.uiKind === vscode.UIKind.Web,
    appPid,
  };
}

/** On the desktop these URIs have a scheme of their own, whose `fsPath` leaves out the host of a network path. */
function pathOf(uri: vscode.Uri): string {
  return uri.with({ scheme: 'file' }).fsPath;
}

/** Empty windows share their chats, but each has a state of its own. */
function emptyWindowId({ workspaceState }: vscode.ExtensionContext): string {
  const id = workspaceState.get<string>('windowId') ?? randomUUID();
  void workspaceState.update('windowId', id);
  return id;
}
