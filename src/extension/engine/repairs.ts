import type { Origin } from '../../model/origin';
import { defaultIntent, type Intent, type Job, type ListChange, type Outcome, type Plan } from '../../model/plan';
import type { SourceId } from '../../model/store';
import { applyRepairs } from '../../repair/apply';
import { examineOne } from '../../repair/examine';
import { type Clearance, clearForHandOver, type HandOver } from '../../repair/hand-over';
import { planJobs } from '../../repair/prepare';
import { unshelveEdits } from '../../repair/shelve-edits';
import { findStores, isWritable } from '../../sources/sources';
import { exceptOpenChats } from '../../storage/guards';
import type { Purpose } from '../../storage/journal';
import { withWriteLock } from '../../storage/lock';
import { throughDoor, WriteDoor } from '../../storage/write-door';
import type { EngineContext } from './context';

/** Something to bring into this window's store of an assistant. */
export interface Import {
  readonly source: SourceId;
  readonly origin: Origin;
}

export interface Wishes extends Partial<Pick<Intent, 'heal' | 'settle' | 'removeOrphans' | 'removeEmpty'>> {
  readonly imports?: readonly Import[];
}

export function repairCalls(context: EngineContext) {
  const { scanner, userData, store } = context;
  const writeFiles = (purpose: Purpose, jobs: readonly Job[], openChatIds: readonly string[]) =>
    throughDoor(userData, purpose, exceptOpenChats(openChatIds), async (door) => ({
      run: door.run,
      outcomes: await applyRepairs(scanner, door, jobs, { ...context.scanOptions, filesOnly: true }),
    }));
  return {
    /** One plan for each store, limited to this window's chats. */
    plan({ imports = [], ...wishes }: Wishes = {}): Promise<Plan[]> {
      const requests = context.stores.filter(isWritable).map((store) => {
        const bring = imports.filter(({ source }) => source === store.source).map(({ origin }) => origin);
        return { store, intent: { ...defaultIntent(store.id), ...wishes, bring }, includes: context.includes };
      });
      return planJobs(scanner, requests, context.scanOptions);
    },

    /** What is left to do of jobs that were approved. */
    replan: (jobs: readonly Job[]): Promise<Plan[]> => planJobs(scanner, jobs, context.scanOptions),

    planEveryWorkspace(): Promise<Plan[]> {
      const jobs = findStores(userData)
        .filter(isWritable)
        .map((store) => ({ store, intent: defaultIntent(store.id) }));
      return planJobs(scanner, jobs, context.scanOptions);
    },

    /** The part of a repair that a running editor allows: the files of chats that no pane holds. */
    repairFiles(jobs: readonly Job[], openChatIds: readonly string[]): Promise<{ run: string; outcomes: Outcome[] }> {
      return writeFiles('repair', jobs, openChatIds);
    },

    /** Heals this window's chats outside any repair, so that no undo brings their spoilt files back. */
    async putBack(heal: readonly string[], openChatIds: readonly string[]): Promise<void> {
      await writeFiles('upkeep', [{ store, intent: { ...defaultIntent(store.id), heal, settle: [] } }], openChatIds);
    },

    /** Adds the entries that the editor wrote at our request to a repair's journal, so that undo covers them. */
    async noteListed(run: string, changes: readonly ListChange[]): Promise<void> {
      if (context.editor.isServer || changes.length === 0) return;
      const { index } = await examineOne(scanner, store);
      const entries = changes.map(({ id, before }) => ({ id, before, after: index.entries.get(id) }));
      const door = new WriteDoor(userData, run, exceptOpenChats([]));
      await withWriteLock(userData, () => door.note({ storeId: store.id, path: store.database ?? '', entries }));
    },

    unshelveEdits: (): Promise<void> => unshelveEdits(userData, store),

    clearForHandOver(storeId: string, handOver: HandOver): Promise<Clearance[]> {
      return clearForHandOver(scanner, context.storeById(storeId), handOver, context.scanOptions);
    },
  };
}
