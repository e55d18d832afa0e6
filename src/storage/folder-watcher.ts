import fs from 'node:fs';
import path from 'node:path';

/** An extension host touches this file in its storage folder every second. */
const HEARTBEAT = 'vscode.lock';

/** Watches folders, also ones that do not exist yet, without polling. */
export class FolderWatcher {
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private wanted: readonly string[] = [];

  constructor(
    private readonly onChange: () => void,
    private readonly options = { persistent: false },
  ) {}

  /** Says whether it started on a folder, in which a change may have been missed until now. */
  watch(folders: readonly string[]): boolean {
    this.wanted = folders;
    const before = new Set(this.watchers.keys());
    const inUse = new Set(folders.map((folder) => this.watchNearest(folder)));
    for (const folder of before) if (!inUse.has(folder)) this.stop(folder);
    return [...this.watchers.keys()].some((folder) => !before.has(folder));
  }

  dispose(): void {
    this.watch([]);
  }

  /** Watches the folder or else its nearest parent, which sees it being made. */
  private watchNearest(folder: string): string {
    if (this.watchers.has(folder)) return folder;
    try {
      // On Windows, watching a folder by its short 8.3 name aborts the process.
      const watcher = fs.watch(fs.realpathSync.native(folder), this.options, (_, name) => this.changed(folder, name));
      this.watchers.set(
        folder,
        watcher.on('error', () => this.changed(folder, path.basename(folder))),
      );
      return folder;
    } catch {
      const parent = path.dirname(folder);
      return parent === folder ? folder : this.watchNearest(parent);
    }
  }

  private changed(folder: string, name: string | null): void {
    if (name === HEARTBEAT) return;
    // A watcher on a folder that was removed never fires again, even once the folder is back.
    const isGone = name === path.basename(folder) || (name !== null && path.isAbsolute(name));
    if (isGone) this.stop(folder);
    const child = path.join(folder, name ?? '') + path.sep;
    if (isGone || this.wanted.some((wanted) => wanted === folder || (wanted + path.sep).startsWith(child)))
      this.onChange();
  }

  private stop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
