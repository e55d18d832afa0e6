import * as vscode from 'vscode';
import { HOUR } from '../../model/time';
import { byteSize, count } from '../../model/wording';
import { runCommand } from '../commands/register';
import { inBackground, log } from '../log';
import { showInfo, showWarning } from '../messages';
import type { Services } from '../services';
import { changeSetting, setting } from '../settings';
import { Queue } from '../queue';

const SOON_MS = 1500;
const TOLD_KEY = 'toldOfSafetyCopies';

/** Copies this window's chats soon after they change, and tidies the vault now and then while they do. */
export class Keeper implements vscode.Disposable {
  private readonly passes = new Queue();
  private readonly listeners: vscode.Disposable[];
  private readonly warned = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private lastTidied = 0;

  constructor(private readonly services: Services) {
    this.listeners = [
      services.list.onDidChange(() => this.runSoon()),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (event.affectsConfiguration('chatRescue.safetyCopies') && !setting('safetyCopies'))
          inBackground('copies', this.offerErasing());
        if (!event.affectsConfiguration('chatRescue')) return;
        this.lastTidied = 0;
        this.runSoon();
      }),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const listener of this.listeners) listener.dispose();
  }

  private runSoon(): void {
    this.timer ??= setTimeout(() => {
      inBackground(
        'copies',
        this.passes.run(() => this.run()),
      );
    }, SOON_MS);
  }

  private async run(): Promise<void> {
    this.timer = undefined;
    // Before copying: a new copy would hide that a chat's whole folder had vanished.
    if (Date.now() - this.lastTidied > HOUR) await this.tidy();
    if (!setting('safetyCopies')) return;
    const { copied, busy, noRoom, dropped, failures } = await this.services.engine.backUp();
    for (const { id, message } of failures) log.warn(`copy ${id}: ${message}`);
    if (busy > 0) this.runSoon();
    if (failures[0]) this.warnOnce('failure', `A safety copy could not be made. ${failures[0].message}`);
    if (noRoom + dropped > 0)
      log.info(`The budget has no room for copies of ${count(noRoom + dropped, 'intact chat')}.`);
    if (copied > 0) await this.tellOnce();
  }

  private async tidy(): Promise<void> {
    this.lastTidied = Date.now();
    const { used, budget, onlyCopies } = await this.services.engine.tidy();
    if (onlyCopies.length === 0) return;
    this.warnOnce(
      'budget',
      `Safety copies use ${byteSize(used)}, over their budget of ${byteSize(budget)}. What is left is the only copy of ${count(onlyCopies.length, 'lost chat')}.`,
    );
  }

  private warnOnce(kind: string, message: string): void {
    if (this.warned.has(kind)) return;
    this.warned.add(kind);
    void showWarning(message, { 'Show space': () => runCommand('showSpace') });
  }

  private async tellOnce(): Promise<void> {
    const { globalState } = this.services.context;
    if (globalState.get(TOLD_KEY)) return;
    await globalState.update(TOLD_KEY, true);
    void showInfo(
      'Chat Rescue keeps private safety copies of your chats on this machine, so that a deleted one can come back.',
      {
        'Turn off': () => changeSetting('safetyCopies', false),
      },
    );
  }

  private async offerErasing(): Promise<void> {
    const { engine, list } = this.services;
    // Every window hears of the change, and one offer is enough.
    if (!vscode.window.state.focused) return;
    const { copies } = await this.passes.run(() => engine.space());
    if (copies === 0) return;
    await showWarning(
      `Safety copies are off. Erase the ${count(copies, 'copy', 'copies')} made so far, those of deleted chats too?`,
      {
        Erase: () => engine.eraseCopies().then(() => list.rescan()),
      },
    );
  }
}
