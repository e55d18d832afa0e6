import * as vscode from 'vscode';
import { messageOf } from '../../model/errors';
import { ROO_IDS, type RooId } from '../../model/roo-flavours';
import { SOURCE_NAMES } from '../../model/store';
import { log } from '../log';
import { RooAdapter } from './adapter';

/** The Roos that run in this extension host. */
export class RooConnections implements vscode.Disposable {
  readonly connected = new Map<RooId, RooAdapter>();

  private readonly changed = new vscode.EventEmitter<void>();
  /** A Roo was connected, or one of its panes changed. */
  readonly onDidChange = this.changed.event;

  private readonly attempts = new Map<RooId, Promise<RooAdapter | undefined>>();
  private readonly listener = vscode.extensions.onDidChange(() => void this.connectAll());

  async connectAll(): Promise<void> {
    await Promise.all(ROO_IDS.map((id) => this.find(id)));
  }

  find(id: RooId): Promise<RooAdapter | undefined> {
    const attempt = this.attempts.get(id) ?? this.connect(id);
    this.attempts.set(id, attempt);
    return attempt;
  }

  async get(id: RooId): Promise<RooAdapter> {
    const adapter = await this.find(id);
    if (adapter) return adapter;
    throw new Error(whyAbsent(id));
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }

  private async connect(id: RooId): Promise<RooAdapter | undefined> {
    const adapter = await RooAdapter.connect(id, () => this.changed.fire()).catch((error: unknown) => {
      log.warn(`${SOURCE_NAMES[id]} did not start: ${messageOf(error)}`);
      return undefined;
    });
    if (adapter) {
      this.connected.set(id, adapter);
      this.changed.fire();
    } else {
      this.attempts.delete(id);
    }
    return adapter;
  }
}

/** In an SSH, WSL or container window we run beside VS Code's chats, and Roo runs at the other end. */
export function isRooRemote(): boolean {
  return vscode.env.remoteName !== undefined && vscode.env.uiKind === vscode.UIKind.Desktop;
}

function whyAbsent(id: RooId): string {
  const name = SOURCE_NAMES[id];
  return isRooRemote()
    ? `In this window ${name} runs on the remote machine, where Chat Rescue cannot reach it.`
    : `${name} is not installed or is disabled.`;
}
