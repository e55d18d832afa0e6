import fs from 'node:fs';
import path from 'node:path';
import type { Chat } from '../../model/chat';
import type { Diagnosis } from '../../repair/diagnose';
import { describeFile, unlessMissing } from '../../storage/files';

const WATCHED_CHATS = 20;

/** A task or an agent chat has a folder of its own, in which a change is not seen from the store's. */
function hasFolderPerChat({ source }: Pick<Chat, 'source'>): boolean {
  return source !== 'vscode';
}

export function foldersInUse(chats: readonly Chat[], paneChatIds: readonly string[]): string[] {
  return chats
    .filter(hasFolderPerChat)
    .filter(({ id }, n) => n < WATCHED_CHATS || paneChatIds.includes(id))
    .flatMap(({ files: [file] }) => (file ? path.dirname(file.path) : []));
}

/** The newest folders that hold no chat yet. A chat's folder can be made long before its first turn is written. */
export function foldersAwaitingChats({ store, summaries, obstacle }: Diagnosis): string[] {
  if (!hasFolderPerChat(store) || obstacle) return [];
  const ids = new Set(summaries.map(({ id }) => id));
  return (unlessMissing(() => fs.readdirSync(store.folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && !ids.has(entry.name))
    .flatMap(({ name }) => describeFile(path.join(store.folder, name)) ?? [])
    .sort((a, b) => b.modified - a.modified)
    .slice(0, WATCHED_CHATS)
    .map((folder) => folder.path);
}
