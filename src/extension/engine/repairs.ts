import { defaultIntent, type Intent, type Job, type ListChange, type Outcome, type Plan } from '../../model/plan';
import { belongsTo } from '../../model/project';
import { applyRepairs } from '../../repair/apply';
import { examine, examineOne } from '../../repair/examine';
import { type Clearance, clearForHandOver } from '../../repair/hand-over';
import { planRepair } from '../../repair/plan';
import { exceptOpenChats } from '../../storage/guards';
import { withWriteLock } from '../../storage/lock';
import { throughDoor, WriteDoor } from '../../storage/write-door';
import type { EngineContext } from './context';

export function repairCalls(context: EngineContext) {
  const { scanner, userData, store } = context;
  return {
    /** One plan for each store, limited to this window's chats. */
    async plan(wishes: Partial<Intent> = {}): Promise<Plan[]> {
      const { folders, paneChatIds } = context.facts;
      const diagnoses = await examine(scanner, context.stores, context.scanOptions);
      return diagnoses.map((diagnosis) => {
        const chats = diagnosis.chats.filter((chat) => belongsTo(chat, folders) || paneChatIds.includes(chat.id));
        return planRepair({ ...diagnosis, chats }, { ...defaultIntent(diagnosis.store.id), ...wishes });
      });
    },

    /** The part of a repair that a running editor allows: the files of chats that no pane holds. */
    repairFiles(jobs: readonly Job[], openChatIds: readonly string[]): Promise<{ run: string; outcomes: Outcome[] }> {
      const options = { ...context.scanOptions, filesOnly: true };
      return throughDoor(userData, 'repair', exceptOpenChats(openChatIds), async (door) => {
        return { run: door.run, outcomes: await applyRepairs(scanner, door, jobs, options) };
      });
    },

    /** Adds the entries that the editor wrote at our request to a repair's journal, so that undo covers them. */
    async noteListed(run: string, changes: readonly ListChange[]): Promise<void> {
      if (context.editor.isServer || changes.length === 0) return;
      const { index } = await examineOne(scanner, store);
      const entries = changes.map(({ id, before }) => ({ id, before, after: index.entries.get(id) }));
      const door = new WriteDoor(userData, run, exceptOpenChats([]));
      await withWriteLock(userData, () => door.note({ storeId: store.id, path: store.database ?? '', entries }));
    },

    clearForHandOver(storeId: string, ids: readonly string[], openChatIds: readonly string[]): Promise<Clearance[]> {
      return clearForHandOver(scanner, context.storeById(storeId), { ids, openChatIds }, context.scanOptions);
    },
  };
}
