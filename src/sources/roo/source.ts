import { lastActivity } from '../../formats/roo/history-item';
import { isFromUser, textOf } from '../../formats/roo/messages';
import { environmentOf } from '../../formats/roo/model-history';
import { taskTranscript } from '../../formats/roo/parts';
import { type ChatFiles, type Findings, lastModified } from '../../model/chat';
import type { RooId } from '../../model/roo-flavours';
import { asNumber, asText } from '../../model/values';
import { firstLine } from '../../model/wording';
import type { Open, Readable, Source } from '../source';
import { excuseOldTasks } from './global-history';
import { healTask, withoutIndexEntries } from './heal-task';
import { taskPrints } from './prints';
import { findRooStores } from './stores';
import { openTask } from './task';
import { listTasks } from './task-files';

export function rooSource(id: RooId): Source {
  return {
    stores: (userData) => findRooStores(userData, id),
    list: listTasks,
    check: checkTask,
    review: (userData, tasks, knownIds) => excuseOldTasks(userData, id, tasks, knownIds),
    read(chat, open, earlier) {
      const { messages, lostAfter } = openTask(chat, open, earlier);
      return taskTranscript(messages, lostAfter);
    },
    writing: { prints: (chat, open) => taskPrints(openTask(chat, open)), prepare: withoutIndexEntries, heal: healTask },
  };
}

function checkTask(chat: ChatFiles, open: Open, earlier?: Readable): Findings {
  const { messages, itemRemains, item = itemRemains, modelHistory, damage, lostBytes } = openTask(chat, open, earlier);
  const storedTitle = damage.includes('no-history-item') ? undefined : asText(item?.title || item?.task);
  return {
    title: firstLine(storedTitle ?? textOf(messages[0]).trim()),
    lastMessageDate: lastActivity(messages) ?? asNumber(item?.ts) ?? lastModified(chat),
    turns: messages.filter(isFromUser).length,
    damage,
    lostBytes,
    projectFolder: asText(item?.workspace) ?? environmentOf(modelHistory).workspace,
    parentId: asText(item?.parentTaskId),
    actsWhenOpened: item?.pendingAction ? true : undefined,
  };
}
