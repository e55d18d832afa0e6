import { printsOf } from '../../formats/vscode/versions';
import { contains } from '../../model/turn-print';
import { readSession } from '../../formats/vscode/session';
import { formatOf } from '../../sources/vscode/session-files';
import { describeFile, digestOfFile, withFiles } from '../../storage/files';

/** Whether the file that a copy was made from is still there, with every turn that the copy has. */
export function stillHolds(source: string, copy: string): boolean {
  if (!describeFile(source)) return false;
  if (digestOfFile(source) === digestOfFile(copy)) return true;
  return withFiles((open) => {
    const turnsIn = (file: string) => printsOf(readSession(open(file), formatOf(file))).turns;
    return contains(turnsIn(source), turnsIn(copy));
  });
}
