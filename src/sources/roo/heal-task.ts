import path from 'node:path';
import { serialize } from '../../formats/json/tree';
import { promptIn, rebuildItem } from '../../formats/roo/history-item';
import { environmentOf } from '../../formats/roo/model-history';
import type { ChatFiles } from '../../model/chat';
import { asFields, asList, type Fields, parseJson } from '../../model/values';
import { describeFile, readText } from '../../storage/files';
import type { NewFile, Open, Readable } from '../source';
import { openTask } from './task';
import { HISTORY_ITEM, MESSAGES, TASK_INDEX, taskFolder } from './task-files';

/** The model's history is never among the files: it is the one record that everything else can be made from. */
export function healTask(chat: ChatFiles, open: Open, earlier?: Readable): NewFile[] {
  const { messages, item, modelHistory, damage } = openTask(chat, open, earlier);
  const folder = taskFolder(chat);
  const files: NewFile[] = [];
  if (damage.includes('no-history-item')) {
    const index = readTaskIndex(folder);
    const known = { ...environmentOf(modelHistory), ...index.entry, ...item };
    files.push(...itemFiles(folder, rebuildItem(chat.id, messages, known), index, promptIn(index.entry) === undefined));
  } else if (damage.includes('byte-order-mark')) {
    files.push({ path: path.join(folder, HISTORY_ITEM), content: [JSON.stringify(item)] });
  }
  if (damage.some((kind) => kind === 'torn' || kind === 'no-messages' || kind === 'byte-order-mark')) {
    files.push({ path: path.join(folder, MESSAGES), content: serialize(messages.map(({ fields }) => fields)) });
  }
  return files;
}

/** Records a task under another project's folder. */
export function moveTask(chat: ChatFiles, open: Open, workspace: string): NewFile[] {
  const folder = taskFolder(chat);
  return itemFiles(folder, { ...openTask(chat, open).item, workspace }, readTaskIndex(folder), true);
}

interface TaskIndex {
  readonly path: string;
  readonly stamp: string | undefined;
  readonly value: Fields;
  readonly entry: Fields | undefined;
}

function readTaskIndex(folder: string): TaskIndex {
  const file = path.join(path.dirname(folder), TASK_INDEX);
  const stamp = describeFile(file)?.stamp;
  const value = asFields(parseJson(readText(file)));
  return {
    path: file,
    stamp,
    value,
    entry: asList(value.entries)
      .map(asFields)
      .find(({ id }) => id === path.basename(folder)),
  };
}

/** Roo never reads an item's file while its index has an entry for the task, so a wrong entry must change too. */
function itemFiles(folder: string, item: Fields, index: TaskIndex, isEntryWrong: boolean): NewFile[] {
  const own = { path: path.join(folder, HISTORY_ITEM), content: [JSON.stringify(item)] };
  if (!index.entry || !isEntryWrong) return [own];
  const entries = asList(index.value.entries).map((entry) => (entry === index.entry ? item : entry));
  // The index goes first: were it the step that failed, nothing would show that the task still needs it.
  return [{ path: index.path, stamp: index.stamp, content: [JSON.stringify({ ...index.value, entries })] }, own];
}
