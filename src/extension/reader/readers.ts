import * as vscode from 'vscode';
import { type Chat, type ChatRef, keyOf } from '../../model/chat';
import { messageOf } from '../../model/errors';
import type { Position, ReaderState, ToHost, ToPage } from '../../model/reader-protocol';
import { SOURCE_IDS } from '../../model/store';
import { asFields, asNumber, asText } from '../../model/values';
import { printable, shorten } from '../../model/wording';
import { runCommand } from '../commands/register';
import type { Engine } from '../engine/client';
import { loadPage } from './page';

const VIEW_TYPE = 'chatRescue.reader';
const STATES_KEY = 'readers';
const REMEMBERED_READERS = 30;
const LABEL_LENGTH = 40;
const TOP: Position = { turn: 0, offset: 0 };

export interface ReadOptions {
  readonly turn?: number;
  /** Text to find on opening. */
  readonly find?: string;
  readonly column?: vscode.ViewColumn;
  readonly preserveFocus?: boolean;
}

interface Reader {
  readonly panel: vscode.WebviewPanel;
  readonly ref: ChatRef;
  position: Position;
  find?: string;
}

type Remembered = ReaderState & { readonly label: string };

/** Owns the reader's panes, and is their serializer. */
export class Readers implements vscode.WebviewPanelSerializer, vscode.Disposable {
  private readonly readers = new Map<string, Reader>();
  private readonly serializer = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this);

  constructor(private readonly services: { readonly context: vscode.ExtensionContext; readonly engine: Engine }) {}

  open(chat: Chat, { turn, find, column = vscode.ViewColumn.Active, preserveFocus }: ReadOptions = {}): void {
    const known = this.readers.get(keyOf(chat));
    const position = turn === undefined ? undefined : { turn, offset: 0 };
    if (known) {
      known.panel.reveal(undefined, preserveFocus);
      if (position) void this.answer(Object.assign(known, { position, find }), { type: 'ready' });
      return;
    }
    const label = shorten(printable(chat.title), LABEL_LENGTH);
    const panel = vscode.window.createWebviewPanel(VIEW_TYPE, label, { viewColumn: column, preserveFocus });
    this.attach({
      panel,
      ref: { source: chat.source, workspaceId: chat.workspaceId, id: chat.id },
      position: position ?? TOP,
      find,
    });
  }

  deserializeWebviewPanel(panel: vscode.WebviewPanel, stored: unknown): Promise<void> {
    // The editor saves a page's state only now and then, and sometimes not at all. Ours is at most a moment old.
    const own = parseState(stored);
    const isThis = ({ ref, label }: Remembered) => (own ? keyOf(ref) === keyOf(own.ref) : label === panel.title);
    const state = this.remembered.find(isThis) ?? own;
    if (state && !this.readers.has(keyOf(state.ref))) this.attach({ panel, ref: state.ref, position: state.position });
    else panel.dispose();
    return Promise.resolve();
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private get remembered(): Remembered[] {
    return this.services.context.workspaceState.get<Remembered[]>(STATES_KEY, []);
  }

  private remember({ ref, position, panel }: Reader, isOpen: boolean): void {
    const others = this.remembered.filter((state) => keyOf(state.ref) !== keyOf(ref));
    const states = isOpen ? [{ ref, position, label: panel.title }, ...others] : others;
    void this.services.context.workspaceState.update(STATES_KEY, states.slice(0, REMEMBERED_READERS));
  }

  private attach(reader: Reader): void {
    const { panel, ref } = reader;
    this.readers.set(keyOf(ref), reader);
    this.remember(reader, true);
    panel.webview.onDidReceiveMessage((message: ToHost) => this.answer(reader, message));
    panel.onDidDispose(() => {
      this.readers.delete(keyOf(ref));
      this.remember(reader, false);
    });
    loadPage(panel, this.services.context.extensionUri);
    // The chat is read while the page loads. A failure shows when the page asks for itself.
    this.services.engine.outline(ref).catch(() => undefined);
  }

  private async answer(reader: Reader, message: ToHost): Promise<void> {
    const reply = await this.replyTo(reader, message).catch((error: unknown): ToPage => ({
      type: 'failed',
      message: messageOf(error),
    }));
    if (reply && this.readers.get(keyOf(reader.ref)) === reader) await reader.panel.webview.postMessage(reply);
  }

  private async replyTo(reader: Reader, message: ToHost): Promise<ToPage | undefined> {
    const { engine } = this.services;
    const { ref, position, find } = reader;
    switch (message.type) {
      case 'ready':
        reader.find = undefined;
        return { type: 'chat', ref, position, find, ...(await engine.outline(ref)) };
      case 'need':
        return { type: 'turns', from: message.from, turns: await engine.turns(ref, message.from, message.to) };
      case 'find': {
        const turns = await engine.findIn(ref, message.query);
        return turns && { type: 'found', query: message.query, turns };
      }
      case 'moved':
        reader.position = message.position;
        this.remember(reader, true);
        return undefined;
      case 'copy':
        await vscode.env.clipboard.writeText(message.text);
        return undefined;
      case 'reopen':
        await runCommand('reopen', { chat: await engine.chat(ref) });
        return undefined;
    }
  }
}

function parseState(stored: unknown): ReaderState | undefined {
  const [ref, position] = [asFields(asFields(stored).ref), asFields(asFields(stored).position)];
  const [source, workspaceId, id] = [
    SOURCE_IDS.find((known) => known === ref.source),
    asText(ref.workspaceId),
    asText(ref.id),
  ];
  if (!source || !workspaceId || !id) return undefined;
  return {
    ref: { source, workspaceId, id },
    position: { turn: asNumber(position.turn) ?? 0, offset: asNumber(position.offset) ?? 0 },
  };
}
