import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import initSqlJs from 'sql.js';

export const INDEX_KEY = 'chat.ChatSessionStore.index';
export const MARKS_KEY = 'agentSessions.state.cache';

const sqlite = initSqlJs();

export async function writeDatabase(file, keys) {
  const database = new (await sqlite).Database();
  database.run('PRAGMA user_version = 1; CREATE TABLE ItemTable (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)');
  for (const item of Object.entries(keys)) database.run('INSERT INTO ItemTable VALUES (?, ?)', item);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, database.export());
  database.close();
}

/** Every key of a database, which must be sound. */
export async function readDatabase(file) {
  const database = new (await sqlite).Database(fs.readFileSync(file));
  assert.deepEqual(database.exec('PRAGMA integrity_check')[0].values, [['ok']]);
  const rows = database.exec('SELECT key, value FROM ItemTable')[0]?.values ?? [];
  database.close();
  return Object.fromEntries(rows);
}

/** The titles that VS Code would list from a database, by id. */
export async function listedIn(file) {
  const entries = Object.values(JSON.parse((await readDatabase(file))[INDEX_KEY] ?? '{"entries":{}}').entries);
  const isValid = (entry) =>
    typeof entry?.sessionId === 'string' &&
    typeof entry.title === 'string' &&
    typeof entry.lastMessageDate === 'number';
  const shown = entries.every(isValid)
    ? entries.filter((entry) => entry.initialLocation === 'panel' && !entry.isEmpty && !entry.isExternal)
    : [];
  return Object.fromEntries(shown.map(({ sessionId, title }) => [sessionId, title]));
}
