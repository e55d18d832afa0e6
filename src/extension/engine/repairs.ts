import { defaultIntent, type Intent, type Outcome, type Plan } from '../../model/plan';
import { applyRepairs, type Job } from '../../repair/apply';
import { examine } from '../../repair/examine';
import { type Clearance, clearForHandOver } from '../../repair/hand-over';
import { planRepair } from '../../repair/plan';
import { exceptOpenChats } from '../../storage/guards';
import { throughDoor } from '../../storage/write-door';
import type { EngineContext } from './context';

export function repairCalls(context: EngineContext) {
  const { scanner, userData } = context;
  return {
    async plan(wishes: Partial<Intent> = {}): Promise<Plan[]> {
      const diagnoses = await examine(scanner, context.stores, context.scanOptions);
      return diagnoses.map((diagnosis) => planRepair(diagnosis, { ...defaultIntent(diagnosis.store.id), ...wishes }));
    },

    /** The part of a repair that a running editor allows: the files of chats that no pane holds. */
    repairFiles(jobs: readonly Job[], openChatIds: readonly string[]): Promise<Outcome[]> {
      const options = { ...context.scanOptions, filesOnly: true };
      return throughDoor(userData, 'repair', exceptOpenChats(openChatIds), (door) =>
        applyRepairs(scanner, door, jobs, options),
      );
    },

    clearForHandOver(storeId: string, ids: readonly string[], openChatIds: readonly string[]): Promise<Clearance[]> {
      return clearForHandOver(scanner, context.storeById(storeId), { ids, openChatIds }, context.scanOptions);
    },
  };
}
