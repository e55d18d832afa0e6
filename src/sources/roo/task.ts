import { type ByteSource, byteOrderMarkLength, decodeText } from '../../formats/json/byte-source';
import type { JsonObject } from '../../formats/json/tree';
import { isSoundItem, promptIn } from '../../formats/roo/history-item';
import {
  isResumePrompt,
  type Message,
  MESSAGE_START,
  messageOf,
  newMessage,
  type ObjectList,
  readObjects,
  startsWithPrompt,
  textOf,
} from '../../formats/roo/messages';
import { MODEL_MESSAGE_START, rebuildMessages } from '../../formats/roo/model-history';
import { type ChatFile, type ChatFiles, lastModified } from '../../model/chat';
import { type Damage, LOST_PROMPT } from '../../model/damage';
import { asNumber, type Fields, isFields, parseJson } from '../../model/values';
import type { Open, Readable } from '../source';
import { fileNamed, HISTORY_ITEM, leftoversOf, MESSAGES, MODEL_HISTORY } from './task-files';

/** A task as Roo could open it. `damage` says how its files differ from that. */
export interface Task {
  readonly messages: readonly Message[];
  /** The history item, or what is left of one. */
  readonly item: Fields | undefined;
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
    if (!file) return { messages: [], torn: false, hasByteOrderMark: false, lostBytes: 0 };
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
  const messages = isWhole ? list.messages : completed(best, modelHistory, item, lastModified(chat));

  const damage: (Damage | false | undefined)[] = [
    list.torn ? 'torn' : !isWhole && messages.length > 0 && 'no-messages',
    (list.hasByteOrderMark || stored?.hasByteOrderMark) && 'byte-order-mark',
    messages.length > 0 && !isSoundItem(stored?.item, chat.id, textOf(messages[0])) && 'no-history-item',
    (model?.torn || model?.hasByteOrderMark) && 'bad-model-history',
  ];
  return {
    messages,
    item,
    modelHistory,
    damage: damage.filter((kind) => typeof kind === 'string'),
    lostBytes: best.lostBytes,
    lostAfter: isWhole ? undefined : startsWithPrompt(best.messages) ? best.messages.at(-1)?.ts : 0,
  };
}

function readItem(source: ByteSource): { item: Fields | undefined; hasByteOrderMark: boolean } {
  const item = parseJson(decodeText(source));
  return { item: isFields(item) ? item : undefined, hasByteOrderMark: byteOrderMarkLength(source) > 0 };
}

function fullestOf([first, ...others]: readonly [MessageList, ...MessageList[]]): MessageList {
  const said = ({ messages }: MessageList) => messages.filter((message) => !isResumePrompt(message));
  const fullest = others.reduce((best, list) => (said(list).length > said(best).length ? list : best), first);
  // A task that was wiped and then continued has its start in a leftover and its end in the file itself.
  const end = said(fullest).at(-1)?.ts ?? 0;
  return { ...fullest, messages: [...said(fullest), ...said(first).filter(({ ts }) => fullest !== first && ts > end)] };
}

/** The messages that are left, with those before and after them made again from the model's history. */
function completed(
  { messages }: MessageList,
  history: readonly JsonObject[],
  item: Fields | undefined,
  modified: number,
): readonly Message[] {
  const start = asNumber(item?.ts) ?? modified;
  const shownAt = new Map(messages.map((message) => [textOf(message), message.ts]));
  const missing = rebuildMessages(history, start)
    .filter(({ message, notBefore }) => (shownAt.get(textOf(message)) ?? -1) < notBefore)
    .map(({ message }) => message);
  const [first, last] = [messages[0]?.ts ?? Infinity, messages.at(-1)?.ts ?? Infinity];
  const all = [
    ...missing.filter(({ ts }) => ts < first && !startsWithPrompt(messages)),
    ...messages,
    ...missing.filter(({ ts }) => ts > last),
  ];
  if (startsWithPrompt(all)) return all;
  const prompt = promptIn(item) ?? (all.length > 0 ? LOST_PROMPT : undefined);
  return prompt === undefined ? [] : [newMessage((all[0]?.ts ?? start) - 1, 'say:text', prompt), ...all];
}
