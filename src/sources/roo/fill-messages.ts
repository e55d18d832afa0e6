import type { JsonNode, JsonObject } from '../../formats/json/tree';
import { promptIn } from '../../formats/roo/history-item';
import { type Message, newMessage, startsWithPrompt, textOf } from '../../formats/roo/messages';
import { type Rebuilt, rebuildMessages } from '../../formats/roo/model-history';
import { LOST_PROMPT } from '../../model/damage';
import { asNumber, type Fields } from '../../model/values';

interface Remains {
  readonly messages: readonly Message[];
  readonly afterTears: ReadonlySet<JsonNode>;
}

/** The messages that are left, with those before, between and after them made again from the model's history. */
export function filledFromModel(
  { messages, afterTears }: Remains,
  history: readonly JsonObject[],
  item: Fields | undefined,
  modified: number,
): readonly Message[] {
  const start = asNumber(item?.ts) ?? modified;
  const shownAt = new Map(messages.map((message) => [textOf(message), message.ts]));
  const missing = new Set(
    rebuildMessages(history, start).filter(
      ({ message, notBefore }) => (shownAt.get(textOf(message)) ?? -1) < notBefore,
    ),
  );
  const take = (fits: (rebuilt: Rebuilt) => boolean) =>
    [...missing].filter((rebuilt) => fits(rebuilt) && missing.delete(rebuilt)).map(({ message }) => message);

  const lostBefore = (next: Message, previous: Message | undefined): Message[] => {
    if (!previous) return startsWithPrompt(messages) ? [] : take(({ message }) => message.ts < next.ts);
    if (!afterTears.has(next.fields)) return [];
    // The model's history is stored after the user has seen a message, so its time can be past the next one's.
    return take(({ message, notBefore }) => message.ts > previous.ts && notBefore < next.ts).map((message, n, lost) =>
      newMessage(Math.min(message.ts, next.ts - lost.length + n), message.kind, textOf(message)),
    );
  };
  const all = [
    ...messages.flatMap((next, n) => [...lostBefore(next, messages[n - 1]), next]),
    ...take(({ message }) => message.ts > (messages.at(-1)?.ts ?? -Infinity)),
  ];
  if (startsWithPrompt(all)) return all;
  const prompt = promptIn(item) ?? (all.length > 0 ? LOST_PROMPT : undefined);
  return prompt === undefined ? [] : [newMessage((all[0]?.ts ?? start) - 1, 'say:text', prompt), ...all];
}
