import type { ByteSource } from '../../formats/json/byte-source';
import { type JsonObject, ONE_LEVEL, readDocument, valueOf } from '../../formats/json/tree';
import { isSoundItem } from '../../formats/roo/history-item';
import {
  isResumePrompt,
  type Message,
  MESSAGE_START,
  messageOf,
  type ObjectList,
  readObjects,
  startsWithPrompt,
  textOf,
} from '../../formats/roo/messages';
import { MODEL_MESSAGE_START } from '../../formats/roo/model-history';
import { type ChatFile, type ChatFiles, lastModified } from '../../model/chat';
import type { Damage } from '../../model/damage';
import { asFields, type Fields } from '../../model/values';
import type { Open, Readable } from '../source';
import { filledFromModel } from './fill-messages';
import { fileNamed, HISTORY_ITEM, leftoversOf, MESSAGES, MODEL_HISTORY } from './task-files';

/** A task as Roo could open it. `damage` says how its files differ from that. */
export interface Task {
  readonly messages: readonly Message[];
  /** The history item, or the last whole one that is left. */
  readonly item: Fields | undefined;
  /** The fields that come before the tear in a torn history item. */
  readonly itemRemains: Fields | undefined;
  readonly modelHistory: readonly JsonObject[];
  readonly damage: readonly Damage[];
  readonly lostBytes: number;
  /** The time of the last message before the loss, if something was lost. */
  readonly lostAfter: number | undefined;
}

interface MessageList extends Omit<ObjectList, 'objects'> {
  readonly messages: readonly Message[];
}

export function openTask(chat: ChatFiles, open: Open, earlier?: Readable): Task {
  const readMessages = (file: ChatFile | undefined, from = open): MessageList => {
    if (!file) return { messages: [], torn: false, afterTears: new Set(), hasByteOrderMark: false, lostBytes: 0 };
    const list = readObjects(from(file.path), MESSAGE_START);
    return { ...list, messages: list.objects.map(messageOf) };
  };
  const modelFile = fileNamed(chat, MODEL_HISTORY);
  const model = modelFile && readObjects(open(modelFile.path), MODEL_MESSAGE_START);
  const modelHistory = model?.objects ?? [];
  const itemFile = fileNamed(chat, HISTORY_ITEM);
  const stored = itemFile && readItem(open(itemFile.path));
  const earlierItem = earlier && fileNamed(earlier.chat, HISTORY_ITEM);
  const item =
    stored?.item ??
    (earlierItem && readItem(earlier.open(earlierItem.path)).item) ??
    leftoversOf(chat, HISTORY_ITEM)
      .map((file) => readItem(open(file.path)).item)
      .find(Boolean);

  const list = readMessages(fileNamed(chat, MESSAGES));
  const isWhole = !list.torn && startsWithPrompt(list.messages);
  const others = () => [
    ...leftoversOf(chat, MESSAGES).map((file) => readMessages(file)),
    ...(earlier ? [readMessages(fileNamed(earlier.chat, MESSAGES), earlier.open)] : []),
  ];
  const best = isWhole ? list : fullestOf([list, ...others()]);
  const messages = isWhole
    ? list.messages
    : filledFromModel(best, modelHistory, item ?? stored?.fields, lastModified(chat));

  const damage: (Damage | false | undefined)[] = [
    list.torn ? 'torn' : !isWhole && messages.length > 0 && 'no-messages',
    (list.hasByteOrderMark || stored?.hasByteOrderMark) && 'byte-order-mark',
    messages.length > 0 && !isSoundItem(stored?.item, chat.id, textOf(messages[0])) && 'no-history-item',
    (model?.torn || model?.hasByteOrderMark) && 'bad-model-history',
  ];
  return {
    messages,
    item,
    itemRemains: stored?.fields,
    modelHistory,
    damage: damage.filter((kind) => typeof kind === 'string'),
    lostBytes: best.lostBytes,
    lostAfter: isWhole ? undefined : startsWithPrompt(best.messages) ? best.messages.at(-1)?.ts : 0,
  };
}

function readItem(source: ByteSource): { item: Fields | undefined; fields: Fields; hasByteOrderMark: boolean } {
  const { root, torn, hasByteOrderMark } = readDocument(source, ONE_LEVEL);
  const fields = asFields(valueOf(root));
  return { item: !torn && root instanceof Map ? fields : undefined, fields, hasByteOrderMark };
}

function fullestOf([first, ...others]: readonly [MessageList, ...MessageList[]]): MessageList {
  const said = ({ messages }: MessageList) => messages.filter((message) => !isResumePrompt(message));
  const fullest = others.reduce((best, list) => (said(list).length > said(best).length ? list : best), first);
  // A task that was wiped and then continued has its start in a leftover and its end in the file itself.
  const end = said(fullest).at(-1)?.ts ?? 0;
  return { ...fullest, messages: [...said(fullest), ...said(first).filter(({ ts }) => fullest !== first && ts > end)] };
}
