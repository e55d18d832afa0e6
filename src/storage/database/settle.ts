import { readRange } from '../../formats/json/byte-source';
import { NotNowError } from '../../model/errors';
import { describeFile, unlessMissing, withFiles } from '../files';
import type { WriteDoor } from '../write-door';
import { nodeSqlite } from './node-sqlite';

export const UNSETTLED =
  'The database has an unfinished transaction from a crash. Open this workspace in the editor and quit it, ' +
  'or run the repair on Node 22.13 or later, which can finish the transaction.';

function companionsOf(database: string): string[] {
  return [`${database}-journal`, `${database}-wal`];
}

/** Whether part of the database's truth is in a journal or a write-ahead log, which sql.js does not read. */
export function isUnsettled(database: string): boolean {
  return companionsOf(database).some(
    (file) => describeFile(file)?.size && unlessMissing(() => withFiles((open) => readRange(open(file), 0, 1)[0])),
  );
}

/** Has a real SQLite roll the journal back or fold the log in. Deleting them instead would corrupt the database. */
export function settle(door: WriteDoor, storeId: string, database: string): void {
  const sqlite = nodeSqlite();
  if (!sqlite) throw new NotNowError(UNSETTLED);
  door.delegate({ storeId, path: database, stamp: describeFile(database)?.stamp }, companionsOf(database), () => {
    const connection = new sqlite.DatabaseSync(database);
    try {
      connection.exec('SELECT count(*) FROM sqlite_master');
    } finally {
      connection.close();
    }
  });
}
