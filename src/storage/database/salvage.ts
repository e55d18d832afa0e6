import type { SqlValue } from 'sql.js';
import { type Database, isSound, type Items, withDatabase } from './sqlite';

/** Row ids grow with every write and are sparse, so a damaged stretch is crossed in growing strides. */
const MAX_ROW_ID = 2 ** 40;

/** Every key that can still be read from a database file, sound or not. */
export function readableItems(bytes: Uint8Array): Promise<Items> {
  return withDatabase(bytes, (database) => {
    const items: Items = new Map();
    try {
      // This also makes SQLite accept a file that is shorter than its header says.
      database.run('PRAGMA writable_schema = ON');
      database.exec('SELECT key, value FROM ItemTable LIMIT 0');
    } catch {
      return items;
    }
    const trusted = isSound(database);
    const keep = (key: SqlValue | undefined, value: SqlValue | undefined, isIntact: boolean) => {
      if (typeof key === 'string' && value !== undefined && (trusted || isIntact)) items.set(key, value);
    };
    for (let from = 0; from < MAX_ROW_ID;) {
      const failedAt = readRows(database, from, keep);
      from = failedAt === undefined ? MAX_ROW_ID : nextReadableRow(database, failedAt);
    }
    return items;
  });
}

type Keep = (key: SqlValue | undefined, value: SqlValue | undefined, isIntact: boolean) => void;

/** Reads rows in order from a row id, and returns the id at which that failed, if it did. */
function readRows(database: Database, from: number, keep: Keep): number | undefined {
  // SQLite has no checksums: the part of a value that was in a lost page reads as zeros.
  const rows = database.prepare(
    "SELECT rowid, key, value, NOT ifnull(instr(CAST(value AS BLOB), x'00'), 0) FROM ItemTable WHERE rowid >= ? ORDER BY rowid",
    [from],
  );
  let next = from;
  try {
    while (rows.step()) {
      const [id, key, value, isIntact] = rows.get();
      if (Number(id) < next) return next;
      keep(key, value, Boolean(isIntact));
      next = Number(id) + 1;
    }
    return undefined;
  } catch {
    return next;
  } finally {
    rows.free();
  }
}

/** The first row id after a failure from which rows can be found again. */
function nextReadableRow(database: Database, failedAt: number): number {
  const firstRowFrom = (id: number): number | undefined => {
    try {
      const found = database.exec('SELECT rowid FROM ItemTable WHERE rowid >= ? ORDER BY rowid LIMIT 1', [id]);
      return Number(found[0]?.values[0]?.[0] ?? MAX_ROW_ID);
    } catch {
      return undefined;
    }
  };
  // The row can be found but not read: its value runs into a lost page.
  const unreadable = firstRowFrom(failedAt);
  if (unreadable !== undefined) return Math.max(unreadable, failedAt) + 1;

  let bad = failedAt;
  let good = failedAt + 1;
  while (good < MAX_ROW_ID && firstRowFrom(good) === undefined) {
    bad = good;
    good += Math.ceil((good - failedAt) / 64);
  }
  while (good - bad > 1) {
    const middle = Math.floor((bad + good) / 2);
    if (firstRowFrom(middle) === undefined) bad = middle;
    else good = middle;
  }
  return good;
}
