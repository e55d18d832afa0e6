import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Gives a panel the reader's page. A chat is untrusted text, so the page may load nothing but its own two files. */
export function loadPage({ webview }: vscode.WebviewPanel, extensionUri: vscode.Uri): void {
  const root = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(root, name)).toString();
  const nonce = randomUUID();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [root] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'">
<link rel="stylesheet" nonce="${nonce}" href="${asset('reader.css')}">
</head>
<body>
<header>
  <h1 id="title"></h1>
  <div role="search">
    <input id="find" type="text" placeholder="Find in chat" aria-label="Find in chat">
    <span id="matches" role="status"></span>
    <button id="previous" class="secondary" aria-label="Previous match">↑</button>
    <button id="next" class="secondary" aria-label="Next match">↓</button>
  </div>
  <button id="reopen" hidden>Reopen in pane</button>
</header>
<p id="note" role="alert" hidden></p>
<main id="turns" tabindex="0" aria-label="Turns of the chat"></main>
<script nonce="${nonce}" src="${asset('reader.js')}"></script>
</body>
</html>`;
}
