import fs from 'node:fs';
import path from 'node:path';
import { NotNowError } from '../model/errors';
import { clearStrayFiles, type Content, whileBusy, writeAtomically } from './atomic-write';
import { describeFile, unlessMissing, withFiles } from './files';
import { countSteps, newRun, type Purpose, type Step, stepFile, writeStep } from './journal';
import { withWriteLock } from './lock';
import { type Kept, keepBytes } from './vault';

/** A file that is not ours. */
export interface Target extends Pick<Step, 'storeId' | 'chatId' | 'entries' | 'marks' | 'copiedFrom'> {
  readonly path: string;
  /** The file's stamp when the change was planned, or undefined if there was no file. */
  readonly stamp: string | undefined;
}

/** Throws a `NotNowError` if the target may be in use. It is asked again directly before the change. */
export type Guard = (target: Target) => void;

/** Runs `work` as the only writer, with one journal run for everything that it changes. */
export function throughDoor<T>(
  userData: string,
  purpose: Purpose,
  guard: Guard,
  work: (door: WriteDoor) => T | Promise<T>,
): Promise<T> {
  return withWriteLock(userData, () => work(new WriteDoor(userData, newRun(userData, purpose), guard)));
}

/** The only way to change a file that is not ours: keep the original, journal the step, then change it atomically. */
export class WriteDoor {
  private steps: number;
  private readonly preparedFolders = new Set<string>();

  constructor(
    readonly userData: string,
    readonly run: string,
    private readonly guard: Guard,
  ) {
    this.steps = countSteps(userData, run);
  }

  write(target: Target, content: Content): void {
    const original = this.check(target);
    const before = original ? this.keep(target.path) : null;
    const folder = path.dirname(target.path);
    this.prepare(folder);
    const { mode, uid, gid } = original ?? fs.statSync(folder);
    writeAtomically(target.path, content, {
      like: { mode: original ? mode : mode & 0o666, uid, gid },
      // The step goes first: one whose change never happened is harmless, a change without a step cannot be undone.
      beforeRename: (after) => this.journal(target, { before, after }),
      lastCheck: () => this.check(target),
    });
  }

  remove(target: Target): void {
    this.check(target);
    this.journal(target, { before: this.keep(target.path), after: null });
    whileBusy(() => {
      this.check(target);
      fs.unlinkSync(target.path);
    });
  }

  /** Fails rather than replace a folder that has anything in it. */
  moveFolder(target: Omit<Target, 'stamp'>, destination: string): void {
    this.guard({ ...target, stamp: undefined });
    this.journal(target, {});
    whileBusy(() => fs.renameSync(target.path, destination));
  }

  /** Keeps each file that it removes, and follows no link. */
  removeFolder(target: Omit<Target, 'stamp'>): void {
    const stats = fs.lstatSync(target.path, { throwIfNoEntry: false });
    if (!stats) return;
    if (!stats.isDirectory()) return this.remove({ ...target, stamp: describeFile(target.path)?.stamp });
    for (const name of fs.readdirSync(target.path))
      this.removeFolder({ ...target, path: path.join(target.path, name) });
    fs.rmdirSync(target.path);
  }

  /** Lets another program's library change files in place, once their originals are kept. */
  delegate(target: Target, companions: readonly string[], change: () => void): void {
    this.check(target);
    for (const file of [target.path, ...companions]) this.snapshot({ storeId: target.storeId, path: file });
    this.check(target);
    change();
  }

  /** Keeps a file without changing it. Undefined if there is none. */
  snapshot(target: Omit<Target, 'stamp'>): Kept | undefined {
    const before = unlessMissing(() => this.keep(target.path));
    if (before) this.journal(target, { before });
    return before;
  }

  /** Journals index changes that the editor made at our request. */
  note(target: Omit<Target, 'stamp'>): void {
    this.journal(target, {});
  }

  /** Makes a program that watches a folder look at it again. */
  nudge(folder: string): void {
    const file = path.join(folder, `.chat-rescue-${process.pid}-0.tmp`);
    fs.writeFileSync(file, '');
    fs.rmSync(file);
  }

  private check(target: Target): fs.Stats | undefined {
    this.guard(target);
    const stats = fs.lstatSync(target.path, { throwIfNoEntry: false });
    if (stats && !stats.isFile())
      throw new Error(`${target.path} is a link or not a regular file, so it is left alone.`);
    if (describeFile(target.path)?.stamp !== target.stamp) {
      throw new NotNowError(`${target.path} is being changed by another program. Try again.`);
    }
    return stats;
  }

  private keep(file: string): Kept {
    return withFiles((open) => keepBytes(this.userData, open(file)));
  }

  private prepare(folder: string): void {
    if (this.preparedFolders.has(folder)) return;
    fs.mkdirSync(folder, { recursive: true });
    clearStrayFiles(folder);
    this.preparedFolders.add(folder);
  }

  private journal(target: Omit<Target, 'stamp'>, bytes: Pick<Step, 'before' | 'after'>): void {
    const { storeId, chatId, entries, marks } = target;
    const copiedFrom = target.copiedFrom && path.relative(this.userData, target.copiedFrom);
    const file = stepFile(this.userData, this.run, ++this.steps);
    writeStep({
      file,
      storeId,
      chatId,
      entries,
      marks,
      copiedFrom,
      path: path.relative(this.userData, target.path),
      ...bytes,
    });
  }
}
