import path from 'node:path';
import { bestVersion, type Copy, readableVersion } from '../../archive/copies/records';
import { chunksOf, decodeText } from '../../formats/json/byte-source';
import type { Chat, ChatFiles } from '../../model/chat';
import type { Origin } from '../../model/origin';
import { pathKey } from '../../model/project';
import type { Store } from '../../model/store';
import { asFields, parseJson } from '../../model/values';
import { moveTask } from '../../sources/roo/heal-task';
import { HISTORY_ITEM, MESSAGES } from '../../sources/roo/task-files';
import type { NewFile, Open } from '../../sources/source';
import { SOURCES } from '../../sources/sources';
import { withFiles } from '../../storage/files';
import type { Arrival } from './arrival';
import { forkId } from './compare';

export function attachTask(origin: Extract<Origin, { from: 'project' }>, task: Chat | undefined): Arrival | undefined {
  if (!task || task.files.length === 0 || pathKey(task.projectFolder ?? '') === pathKey(origin.folder))
    return undefined;
  const { id, title, turns, files: replaces } = task;
  // A damaged task is healed by the same plan, and attached by the next.
  if (task.damage.length > 0) return undefined;
  return {
    origin,
    id,
    relation: 'attach',
    title,
    turns,
    renamed: false,
    replaces,
    files: (open) => moveTask(task, open, origin.folder),
  };
}

/** A task from our copy. One that has been continued since the copy was taken is kept, and the copy comes back beside it. */
export function restoreTask(
  userData: string,
  store: Store,
  origin: Origin,
  copy: Copy,
  tasks: ReadonlyMap<string, Chat>,
): Arrival {
  const version = bestVersion(copy);
  const kept = readableVersion(userData, copy, version);
  const present = (id: string) => (tasks.get(id)?.files.length ? tasks.get(id) : undefined);
  const task = present(copy.id);
  const keysOf = (chat: ChatFiles, open: Open) => SOURCES[copy.source].writing?.turnKeys(chat, open) ?? [];
  const hasAll = (other: Chat) => {
    const keys = new Set(withFiles((open) => keysOf(other, open)));
    return other.damage.length === 0 && keysOf(kept.chat, kept.open).every((key) => keys.has(key));
  };
  // The model's history runs a moment ahead of the messages, so this goes by the copy's time and not by its last message.
  const isContinued = task !== undefined && task.turns > 0 && task.lastMessageDate > version.takenAt;
  const id = isContinued && !hasAll(task) ? forkId(copy.id, String(version.takenAt)) : copy.id;
  const existing = present(id);
  const relation =
    existing && (id !== copy.id || hasAll(existing)) ? 'same' : existing ? 'longer' : id === copy.id ? 'new' : 'fork';

  const fileFor = (file: string): NewFile => {
    const name = path.basename(file);
    const withOwnId = () => [JSON.stringify({ ...asFields(parseJson(decodeText(kept.open(file)))), id })];
    return {
      path: path.join(store.folder, id, name),
      content: name === HISTORY_ITEM && id !== copy.id ? withOwnId() : chunksOf(kept.open(file)),
    };
  };
  // The messages go last, since a second run takes them as the sign that all has arrived.
  const inOrder = kept.chat.files
    .map((file) => file.path)
    .sort((a, b) => Number(a.endsWith(MESSAGES)) - Number(b.endsWith(MESSAGES)));
  return {
    origin,
    id,
    relation,
    title: version.title,
    turns: version.turns,
    renamed: false,
    replaces: existing?.files ?? [],
    files: () => inOrder.map(fileFor),
  };
}
