import fs from 'node:fs';
import path from 'node:path';
import type { Chat } from '../../model/chat';
import type { Diagnosis } from '../../repair/diagnose';
import { describeFile, unlessMissing } from '../../storage/files';

const WATCHED_CHATS = 20;

/** A task or an agent chat has a folder of its own, in which a change is not seen from the store's. */
export function foldersInUse(chats: readonly Chat[], paneChatIds: readonly string[]): string[] {
  return chats
    .filter(({ source }) => source !== 'vscode')
    .filter(({ id }, n) => n < WATCHED_CHATS || paneChatIds.includes(id))
    .flatMap(({ files: [file] }) => (file ? path.dirname(file.path) : []));
}

/** The newest folders that hold no chat yet. Copilot makes one as a pane opens, and writes to it at the first turn. */
export function foldersAwaitingChats({ store, summaries, obstacle }: Diagnosis): string[] {
  if (store.source !== 'copilot' || obstacle) return [];
  const ids = new Set(summaries.map(({ id }) => id));
  return (unlessMissing(() => fs.readdirSync(store.folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && !ids.has(entry.name))
    .flatMap(({ name }) => describeFile(path.join(store.folder, name)) ?? [])
    .sort((a, b) => b.modified - a.modified)
    .slice(0, WATCHED_CHATS)
    .map((folder) => folder.path);
}
