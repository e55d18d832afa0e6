import path from 'node:path';
import { bestVersion, type Copy, readableVersion } from '../../archive/copies/records';
import { earlierVersionOf } from '../../archive/copies/weigh';
import { chunksOf, decodeText } from '../../formats/json/byte-source';
import { type Chat, isHealable } from '../../model/chat';
import type { Origin } from '../../model/origin';
import { pathKey } from '../../model/project';
import type { Store } from '../../model/store';
import { contains } from '../../model/turn-print';
import { asFields, parseJson } from '../../model/values';
import { healTask } from '../../sources/roo/heal-task';
import { messagePrints } from '../../sources/roo/prints';
import { openTask } from '../../sources/roo/task';
import { fileNamed, HISTORY_ITEM, MESSAGES, MODEL_HISTORY } from '../../sources/roo/task-files';
import type { NewFile, Readable } from '../../sources/source';
import { withFiles } from '../../storage/files';
import type { Arrival } from './arrival';
import { forkId } from './fork-id';

export function attachTask(
  userData: string,
  origin: Extract<Origin, { from: 'project' }>,
  task: Chat | undefined,
): Arrival | undefined {
  if (!task || task.files.length === 0 || pathKey(task.projectFolder ?? '') === pathKey(origin.folder))
    return undefined;
  const { id, title, turns, files: replaces } = task;
  const earlier = task.copy && earlierVersionOf(userData, task);
  const files: Arrival['files'] = (open) => healTask(task, open, earlier, { workspace: origin.folder });
  return { origin, id, relation: 'attach', title, turns, renamed: false, replaces, files };
}

/** A task from our copy. One that has gone on since the copy was taken is kept, and the copy comes back beside it. */
export function restoreTask(
  userData: string,
  store: Store,
  origin: Origin,
  copy: Copy,
  tasks: ReadonlyMap<string, Chat>,
): Arrival {
  const version = bestVersion(copy);
  const kept = readableVersion(userData, copy, version);
  const base = { origin, title: version.title, turns: version.turns, renamed: false };
  for (let id = copy.id; ; id = forkId(id)) {
    const copied = (names: readonly string[]) => names.flatMap((name) => copyOf(kept, name, store, id));
    const task = tasks.get(id);
    if (!task || task.files.length === 0) {
      // The messages go last, since a second run takes them as the sign that all has arrived.
      const names = [
        ...kept.chat.files.map((file) => path.basename(file.path)).filter((name) => name !== MESSAGES),
        MESSAGES,
      ];
      return { ...base, id, relation: id === copy.id ? 'new' : 'fork', replaces: [], files: () => copied(names) };
    }

    const { lacksMessages, hasOtherMessages, lacksModelHistory } = compare(task, kept);
    const model = copied(lacksModelHistory ? [MODEL_HISTORY] : []);
    const inPlace = (files: Arrival['files'], relation: Arrival['relation'] = 'longer'): Arrival => ({
      ...base,
      id,
      relation,
      replaces: task.files,
      files,
    });
    if (isHealable(task) && !version.damaged) return inPlace((open) => [...model, ...healTask(task, open, kept)]);
    if (!lacksMessages) return inPlace(() => model, lacksModelHistory ? 'longer' : 'same');
    if (!hasOtherMessages) return inPlace(() => [...model, ...copied([HISTORY_ITEM, MESSAGES])]);
  }
}

function compare(task: Chat, kept: Readable) {
  return withFiles((open) => {
    const [ours, theirs] = [openTask(task, open), openTask(kept.chat, kept.open)];
    const [held, offered] = [messagePrints(ours), messagePrints(theirs)];
    return {
      lacksMessages: !contains(held, offered),
      hasOtherMessages: !contains(offered, held),
      lacksModelHistory: ours.modelHistory.length < theirs.modelHistory.length,
    };
  });
}

function copyOf({ chat, open }: Readable, name: string, store: Store, id: string): NewFile[] {
  const file = fileNamed(chat, name);
  if (!file) return [];
  const withOwnId = () => [JSON.stringify({ ...asFields(parseJson(decodeText(open(file.path)))), id })];
  return [
    {
      path: path.join(store.folder, id, name),
      content: name === HISTORY_ITEM && id !== chat.id ? withOwnId() : chunksOf(open(file.path)),
    },
  ];
}
