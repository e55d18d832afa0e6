import fs from 'node:fs';
import path from 'node:path';
import { writeImportable } from '../../formats/vscode/write-session';
import type { Chat } from '../../model/chat';
import { messageOf } from '../../model/errors';
import { SOURCES } from '../../sources/sources';
import { openSession } from '../../sources/vscode/session-files';
import { type Content, writeAtomically } from '../../storage/atomic-write';
import { namesIn, withFiles } from '../../storage/files';
import { pauseIfDue } from '../../storage/pause';
import { readableChat } from '../open-chat';
import { fileNameFor } from './file-name';
import { asMarkdown } from './markdown';

export const EXPORT_FORMATS = ['markdown', 'json'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface ExportResult {
  readonly written: readonly { readonly id: string; readonly path: string }[];
  readonly failures: readonly { readonly id: string; readonly message: string }[];
}

/** Writes each chat as Markdown, and each of VS Code's also as importable JSON. No file is ever overwritten. */
export async function exportChats(
  userData: string,
  chats: readonly Chat[],
  folder: string,
  formats: readonly ExportFormat[],
): Promise<ExportResult> {
  if (fs.statSync(folder, { throwIfNoEntry: false })?.isFile()) throw new Error(`${folder} is a file. Name a folder.`);
  fs.mkdirSync(folder, { recursive: true });
  // Names must differ by more than letter case, wherever the folder is copied to later.
  const taken = new Set(namesIn(folder).map((name) => path.parse(name).name.normalize().toLowerCase()));
  const written: { id: string; path: string }[] = [];
  const failures: { id: string; message: string }[] = [];

  for (const chat of chats) {
    const wanted = fileNameFor(chat.title, chat.id);
    let name = wanted;
    for (let n = 2; taken.has(name.toLowerCase()); n++) name = `${wanted} (${n})`;
    taken.add(name.toLowerCase());
    const write = (ending: string, content: Content) => {
      const file = path.join(folder, name + ending);
      writeAtomically(file, content, { durable: false, lastCheck: () => assertAbsent(file) });
      written.push({ id: chat.id, path: file });
    };
    try {
      withFiles((openFile) => {
        const { chat: files, open, earlier } = readableChat(userData, chat, openFile);
        if (formats.includes('markdown'))
          write('.md', asMarkdown(chat, SOURCES[chat.source].read(files, open, earlier)));
        if (formats.includes('json') && chat.source === 'vscode')
          write('.json', writeImportable(openSession(files, open, earlier)));
        else if (!formats.includes('markdown')) throw new Error('Only a VS Code chat can be exported as JSON.');
      });
    } catch (error) {
      failures.push({ id: chat.id, message: messageOf(error) });
    }
    await pauseIfDue();
  }
  return { written, failures };
}

function assertAbsent(file: string): void {
  if (fs.lstatSync(file, { throwIfNoEntry: false })) throw new Error(`${file} has just been made by another program.`);
}
