import * as vscode from 'vscode';
import type { Chat } from '../../model/chat';

const KEY = 'pinned';

/** Pins go by the chat's id alone, so that they follow a chat to another workspace. */
export class Pins implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly state: vscode.Memento) {}

  get ids(): ReadonlySet<string> {
    return new Set(this.state.get<string[]>(KEY));
  }

  async set(chats: readonly Pick<Chat, 'id'>[], pinned: boolean): Promise<void> {
    const others = [...this.ids].filter((id) => !chats.some((chat) => chat.id === id));
    await this.state.update(KEY, pinned ? [...others, ...chats.map(({ id }) => id)] : others);
    this.changed.fire();
  }

  dispose(): void {
    this.changed.dispose();
  }
}
