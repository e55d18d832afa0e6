import * as v from 'valibot';
import { ownPath, recordFormat, recordPath } from '../../storage/own-data';

/** The chats that were brought into a store. One of them without a file was deleted there on purpose. */
const broughtRecord = recordFormat(1, v.object({ ids: v.array(v.string()), takenBack: v.array(v.string()) }));

function fileOf(userData: string, storeId: string): string {
  return recordPath(ownPath(userData, 'brought'), storeId);
}

/** `takenBack` are those that an undo removed. That was no deletion, so they may be brought again. */
export function readBrought(userData: string, storeId: string): { ids: Set<string>; takenBack: Set<string> } {
  const record = broughtRecord.read(fileOf(userData, storeId));
  return { ids: new Set(record?.ids), takenBack: new Set(record?.takenBack) };
}

export function noteBrought(userData: string, storeId: string, brought: readonly string[]): void {
  const { ids, takenBack } = readBrought(userData, storeId);
  if (brought.every((id) => ids.has(id))) return;
  for (const id of brought) takenBack.delete(id);
  broughtRecord.write(fileOf(userData, storeId), {
    ids: [...new Set([...ids, ...brought])],
    takenBack: [...takenBack],
  });
}

export function noteTakenBack(userData: string, storeId: string, id: string): void {
  const { ids, takenBack } = readBrought(userData, storeId);
  if (ids.delete(id)) broughtRecord.write(fileOf(userData, storeId), { ids: [...ids], takenBack: [...takenBack, id] });
}
