import path from 'node:path';
import { printsOf } from '../../formats/vscode/versions';
import { contains } from '../../model/turn-print';
import { openSession } from '../../sources/vscode/session-files';
import { describeFile, digestOfFile, withFiles } from '../../storage/files';

/** Whether the file that a copy was made from is still there and, with its flat twin, has every turn of the copy. */
export function stillHolds(source: string, copy: string): boolean {
  if (!describeFile(source)) return false;
  if (digestOfFile(source) === digestOfFile(copy)) return true;
  return withFiles((open) => {
    const turnsIn = (...paths: string[]) => {
      const files = paths.flatMap((file) => describeFile(file) ?? []);
      return printsOf(openSession({ id: path.parse(source).name, source: 'vscode', files }, open)).turns;
    };
    return contains(turnsIn(source, source.replace(/l$/i, '')), turnsIn(copy));
  });
}
