import path from 'node:path';
import { idsInHistory } from '../../formats/roo/history-item';
import type { ChatSummary } from '../../model/chat';
import { ROO_FLAVOURS, type RooId } from '../../model/roo-flavours';
import { parseJson } from '../../model/values';
import { readKeys } from '../../storage/database/state-database';
import { profileFolders } from '../../storage/user-settings';
import { fileNamed, HISTORY_ITEM } from './task-files';

/**
 * Before 3.49 Roo kept its history in the editor's global state, and no task had a history item. A task that is
 * known there is not lost, and an item of ours would stand in the way of the fuller one that Roo's upgrade writes.
 */
export async function excuseOldTasks(
  userData: string,
  source: RooId,
  tasks: readonly ChatSummary[],
  reportedIds?: readonly string[],
): Promise<readonly ChatSummary[]> {
  if (tasks.length === 0 || tasks.some((task) => fileNamed(task, HISTORY_ITEM))) return tasks;
  const known = new Set(
    reportedIds ?? (await Promise.all(profileFolders(userData).map((folder) => storedIds(folder, source)))).flat(),
  );
  return tasks.map((task) =>
    known.has(task.id) ? { ...task, damage: task.damage.filter((kind) => kind !== 'no-history-item') } : task,
  );
}

async function storedIds(profile: string, source: RooId): Promise<string[]> {
  try {
    const [state] = await readKeys(path.join(profile, 'globalStorage', 'state.vscdb'), [
      ROO_FLAVOURS[source].extensionId,
    ]);
    return idsInHistory(parseJson(state));
  } catch {
    // Without a readable global state, Roo has lost these tasks too.
    return [];
  }
}
