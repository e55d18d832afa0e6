import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { asFields, asText, parseJson } from '../../model/values';
import { nodeSqlite } from '../../storage/database/node-sqlite';
import { unlessMissing } from '../../storage/files';
import { globalStorage } from '../../storage/user-data';

/** The editor's name for a Copilot chat: its session, and which of that session's chats it is. */
export interface HostId {
  readonly session: string;
  readonly chat?: string;
}

/** Undefined if the editor has no record of the chat. Only for one that it started is the id not the chat's own. */
export function hostIdOf(userData: string, chatId: string): HostId | undefined {
  const sqlite = nodeSqlite();
  const original = path.join(globalStorage(userData), 'agent-host.db');
  if (!sqlite || !fs.existsSync(original)) return undefined;

  // Even reading a database in WAL mode writes beside it, so a copy is read.
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'chat-rescue-'));
  try {
    const copy = path.join(scratch, 'agent-host.db');
    for (const suffix of ['', '-wal']) unlessMissing(() => fs.copyFileSync(original + suffix, copy + suffix));
    const database = new sqlite.DatabaseSync(copy);
    try {
      const columns = database
        .prepare(`SELECT name FROM pragma_table_info('chats_v2')`)
        .all()
        .map((row) => row.name);
      if (!columns.includes('provider_data') || !columns.includes('owner_session_uri')) return undefined;
      const rows = database.prepare('SELECT * FROM chats_v2').all();
      const row = rows.find(
        (one) => !one.tombstoned && asFields(parseJson(asText(one.provider_data))).sdkSessionId === chatId,
      );
      const session = asText(row?.owner_session_uri)?.split('/').at(-1);
      const chat = /^ahp-chat:\/\/(?!default\/)([^/]+)/.exec(asText(row?.chat_uri) ?? '')?.[1];
      return session === undefined ? undefined : { session, chat };
    } finally {
      database.close();
    }
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
