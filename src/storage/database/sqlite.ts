import type { Database, SqlJsStatic, SqlValue } from 'sql.js';
import { loadCrypto, loadThreads, loadZlib } from '../on-demand';

export type { Database };
export type Items = Map<string, SqlValue>;

const SCHEMA =
  'PRAGMA user_version = 1; CREATE TABLE IF NOT EXISTS ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)';

let library: Promise<SqlJsStatic> | undefined;

/** Starting SQLite costs more than checking an unchanged store, so it waits until it is needed. */
function loadSqlite(): Promise<SqlJsStatic> {
  return (library ??= startSqlite());
}

async function startSqlite(): Promise<SqlJsStatic> {
  const { default: initialize } = await import('sql.js/dist/sql-wasm-inline.js');
  // In the editor this runs in a worker, and the flags of the editor's process are left alone.
  if (loadThreads().isMainThread) await skipOptimizingWasm();
  return initialize();
}

/** A short process would wait at its exit for V8 to finish optimizing code that has already run. */
async function skipOptimizingWasm(): Promise<void> {
  // Once a flag has changed, Node compiles its own modules from source, so those that writing needs go first.
  loadCrypto();
  loadZlib();
  (await import('node:v8')).setFlagsFromString('--liftoff-only');
}

/** Works on a database in memory. sql.js takes over the bytes and changes them. */
export async function withDatabase<T>(bytes: Uint8Array | undefined, work: (database: Database) => T): Promise<T> {
  const database = new (await loadSqlite()).Database(bytes);
  try {
    if (!bytes) database.run(SCHEMA);
    return work(database);
  } finally {
    database.close();
  }
}

export function isSound(database: Database): boolean {
  try {
    database.exec('SELECT key, value FROM ItemTable LIMIT 0');
    return database.exec('PRAGMA quick_check(1)')[0]?.values[0]?.[0] === 'ok';
  } catch {
    return false;
  }
}

export function textOf(value: SqlValue | undefined): string | undefined {
  return value instanceof Uint8Array ? new TextDecoder().decode(value) : value?.toString();
}

export function getItem(database: Database, key: string): string | undefined {
  return textOf(database.exec('SELECT value FROM ItemTable WHERE key = ?', [key])[0]?.values[0]?.[0]);
}

export function setItems(database: Database, items: Iterable<readonly [string, SqlValue]>): void {
  // Without this, a value that was replaced stays readable in the file's free pages.
  database.run('PRAGMA secure_delete = ON; BEGIN');
  for (const item of items) database.run('INSERT OR REPLACE INTO ItemTable (key, value) VALUES (?, ?)', [...item]);
  database.run('COMMIT');
}
