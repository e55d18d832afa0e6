import fs from 'node:fs';
import path from 'node:path';
import type { ChatFile, ChatFiles } from '../../model/chat';
import type { Store } from '../../model/store';
import { namesIn } from '../../storage/files';
import { listedFile } from '../list-files';

export const MESSAGES = 'ui_messages.json';
export const HISTORY_ITEM = 'history_item.json';
export const MODEL_HISTORY = 'api_conversation_history.json';
export const TASK_INDEX = '_index.json';
const TASK_FILES = [MESSAGES, HISTORY_ITEM, MODEL_HISTORY, 'task_metadata.json'];

/** A save renames the old file away and the new one in, so a crash can leave only these. */
const LEFTOVER = /^\.(ui_messages\.json|history_item\.json)\.(?:new|bak)_.*\.tmp$/;

export function listTasks({ folder, source }: Store): ChatFiles[] {
  return namesIn(folder)
    .filter((id) => !/^[._]/.test(id))
    .map((id) => ({ id, source, files: filesOf(path.join(folder, id)) }))
    .filter(({ files }) => files.length > 0);
}

function filesOf(folder: string): ChatFile[] {
  let names: string[];
  try {
    names = namesIn(folder);
  } catch {
    // Reading it will name the cause.
    return fs.existsSync(folder) ? [{ path: path.join(folder, MESSAGES), size: 0, modified: 0, stamp: '' }] : [];
  }
  const wanted = [...TASK_FILES.filter((name) => names.includes(name)), ...names.filter((name) => LEFTOVER.test(name))];
  return wanted.flatMap((name) => listedFile(path.join(folder, name)));
}

export function taskFolder({ files }: ChatFiles): string {
  return path.dirname(files[0]?.path ?? '');
}

export function fileNamed({ files }: ChatFiles, name: string): ChatFile | undefined {
  return files.find((file) => path.basename(file.path) === name);
}

/** What interrupted saves of a file left behind: the newest first, and a new file before the one it was to replace. */
export function leftoversOf({ files }: ChatFiles, name: string): ChatFile[] {
  const leftovers = files.filter((file) => LEFTOVER.exec(path.basename(file.path))?.[1] === name);
  return leftovers.sort((a, b) => b.modified - a.modified || b.path.localeCompare(a.path));
}
