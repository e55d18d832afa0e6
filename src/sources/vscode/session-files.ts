import path from 'node:path';
import { readSession, type Session, type SessionFormat } from '../../formats/vscode/session';
import { mayHaveLostTurns, withEarlierTurns } from '../../formats/vscode/versions';
import type { ChatFile, ChatFiles } from '../../model/chat';
import type { Damage } from '../../model/damage';
import type { Store } from '../../model/store';
import { describeFile, namesIn } from '../../storage/files';
import { listedFile } from '../list-files';
import type { Open, Readable } from '../source';

const CHAT_FILE = /^([^.].*)\.jsonl?$/i;

export function formatOf(file: string): SessionFormat {
  return /l$/i.test(file) ? 'log' : 'flat';
}

export function sessionPath(folder: string, id: string, format: SessionFormat): string {
  return path.join(folder, `${id}.${format === 'log' ? 'jsonl' : 'json'}`);
}

export function primaryFile({ id, files: [file] }: ChatFiles): ChatFile {
  if (!file) throw new Error(`The file of chat ${id} is gone.`);
  return file;
}

/** The name under which VS Code looks for the chat's first file. */
export function properPath(chat: ChatFiles): string {
  const file = primaryFile(chat).path;
  return sessionPath(path.dirname(file), chat.id, formatOf(file));
}

export function listSessions({ folder, formerFolder }: Store): ChatFiles[] {
  const chats = new Map([...(formerFolder ? filesById(formerFolder) : []), ...filesById(folder)]);
  return Array.from(chats, ([id, files]) => ({ id, source: 'vscode' as const, files })).filter(
    (chat) => chat.files.length > 0,
  );
}

function filesById(folder: string): Map<string, ChatFile[]> {
  const chats = new Map<string, ChatFile[]>();
  // In this order a log comes before its flat twin, and a lower-case ending before any other.
  for (const name of namesIn(folder).sort().reverse()) {
    const id = CHAT_FILE.exec(name)?.[1];
    if (id) chats.set(id, [...(chats.get(id) ?? []), ...listedFile(folder + path.sep + name)]);
  }
  return chats;
}

/** A chat's session, with what its flat twin and an earlier copy can add if it has lost turns. */
export function openSession(chat: ChatFiles, open: Open, earlier?: Readable): Session {
  const file = primaryFile(chat).path;
  const found = readSession(open(file), formatOf(file));
  const twin = chat.files.find((other) => formatOf(other.path) !== formatOf(file));
  const merged =
    twin && mayHaveLostTurns(found) ? withEarlierTurns(found, readSession(open(twin.path), 'flat')) : found;
  const own = merged === found ? found : withDamage(merged, 'hides-flat-twin');
  const session =
    earlier && mayHaveLostTurns(found) ? withEarlierTurns(own, openSession(earlier.chat, earlier.open)) : own;
  const isMisnamed = !/\.jsonl?$/.test(file) && !describeFile(properPath(chat));
  return isMisnamed ? withDamage(session, 'misnamed') : session;
}

function withDamage(session: Session, damage: Damage): Session {
  return { ...session, damage: new Set([...session.damage, damage]) };
}
