import type { Fields } from '../../model/values';

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): { all(): Fields[] };
  close(): void;
}

interface NodeSqlite {
  readonly DatabaseSync: new (path: string) => Connection;
}

/** A real SQLite, which knows journals and write-ahead logs. Node has one from 22.13, and VS Code from 1.101. */
export function nodeSqlite(): NodeSqlite | undefined {
  return process.getBuiltinModule?.('node:sqlite') as NodeSqlite | undefined;
}
