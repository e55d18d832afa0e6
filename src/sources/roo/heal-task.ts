import path from 'node:path';
import { serialize } from '../../formats/json/tree';
import { rebuildItem } from '../../formats/roo/history-item';
import { environmentOf } from '../../formats/roo/model-history';
import type { ChatFiles } from '../../model/chat';
import type { Store } from '../../model/store';
import { asFields, asList, type Fields, parseJson } from '../../model/values';
import { describeFile, readText } from '../../storage/files';
import type { NewFile, Open, Readable } from '../source';
import { openTask } from './task';
import { fileNamed, HISTORY_ITEM, MESSAGES, TASK_INDEX, taskFolder } from './task-files';

/**
 * The model's history is never among the files: it is the one record that everything else can be made from.
 * @param changes Fields to set in the history item, damaged or not.
 */
export function healTask(chat: ChatFiles, open: Open, earlier?: Readable, changes?: Fields): NewFile[] {
  const { messages, item, itemRemains, modelHistory, damage } = openTask(chat, open, earlier);
  const folder = taskFolder(chat);
  const files: NewFile[] = [];
  if (changes || damage.includes('no-history-item') || damage.includes('byte-order-mark')) {
    const rebuilt = () =>
      rebuildItem(chat.id, messages, {
        ...environmentOf(modelHistory),
        ...(item ?? { ...indexEntryOf(chat), ...itemRemains }),
      });
    const healed = damage.includes('no-history-item') ? rebuilt() : item;
    files.push({ path: path.join(folder, HISTORY_ITEM), content: [JSON.stringify({ ...healed, ...changes })] });
  }
  if (damage.some((kind) => kind === 'torn' || kind === 'no-messages' || kind === 'byte-order-mark')) {
    files.push({ path: path.join(folder, MESSAGES), content: serialize(messages.map(({ fields }) => fields)) });
  }
  return files;
}

/**
 * Roo never reads an item's file while its index has an entry for the task, so the entries of items that are about
 * to change go first. Roo makes them again from the files.
 */
export function withoutIndexEntries({ folder }: Store, tasks: readonly ChatFiles[]): NewFile[] {
  const ids = new Set<unknown>(tasks.filter(hasReadableItem).map(({ id }) => id));
  const file = path.join(folder, TASK_INDEX);
  const stamp = describeFile(file)?.stamp;
  const index = asFields(ids.size > 0 ? parseJson(readText(file)) : undefined);
  const entries = asList(index.entries).filter((entry) => !ids.has(asFields(entry).id));
  return entries.length < asList(index.entries).length
    ? [{ path: file, stamp, content: [JSON.stringify({ ...index, entries })] }]
    : [];
}

/** Without one, the index's entry is all that is left of the task's links, and it stays. */
function hasReadableItem(task: ChatFiles): boolean {
  const file = fileNamed(task, HISTORY_ITEM);
  return file !== undefined && asFields(parseJson(readText(file.path))).id === task.id;
}

let lastIndex: { readonly stamp: string | undefined; readonly entries: ReadonlyMap<unknown, Fields> } | undefined;

function indexEntryOf(task: ChatFiles): Fields | undefined {
  const file = path.join(path.dirname(taskFolder(task)), TASK_INDEX);
  const stamp = describeFile(file)?.stamp;
  if (!lastIndex || lastIndex.stamp !== stamp) {
    const entries = asList(asFields(parseJson(readText(file))).entries).map(asFields);
    lastIndex = { stamp, entries: new Map(entries.map((entry) => [entry.id, entry])) };
  }
  return lastIndex.entries.get(task.id);
}
