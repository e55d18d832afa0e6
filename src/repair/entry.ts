import { NEW_CHAT_TITLE } from '../formats/vscode/session';
import type { Chat, Findings } from '../model/chat';
import type { IndexEntry } from '../model/chat-index';
import { asFields, asText, type Fields } from '../model/values';
import { firstLine } from '../model/wording';

/** The second is what vscdb-fix writes. */
const PLACEHOLDER_TITLES = ['', NEW_CHAT_TITLE, 'Untitled Session'];
/** Where VS Code 1.99 cuts a title. */
const SHORTEST_CUT = 50;

/** The entry's title, if the user chose it and the file does not know. */
export function renameIn(stored: unknown, { title: fileTitle, entryFacts }: Findings): string | undefined {
  const entry = asFields(stored);
  const title = asText(entry.title);
  if (title === undefined || title === fileTitle || PLACEHOLDER_TITLES.includes(title)) return undefined;
  if (!entryFacts) return title;
  // Written before the first turn, so this is "New Chat" in the editor's language.
  if (entry.isEmpty && entry.lastMessageDate === entryFacts.created) return undefined;
  return isCutFrom(entryFacts.promptTitle, title) ? undefined : title;
}

function isCutFrom(promptTitle: string, title: string): boolean {
  const line = firstLine(title.trim()).trim();
  const prompt = promptTitle.trim();
  return line === prompt || (title.length >= SHORTEST_CUT && prompt.startsWith(line.replace(/\.{3}$/, '')));
}

/** The entry that VS Code would write for this chat. Fields of an earlier entry that we cannot derive are kept. */
export function entryFor(
  chat: Pick<Chat, 'id' | 'title' | 'lastMessageDate' | 'turns' | 'entryFacts'>,
  earlier?: unknown,
): IndexEntry {
  const facts = chat.entryFacts;
  const timing = {
    created: facts?.created,
    lastRequestStarted: facts?.lastRequestStarted,
    lastRequestEnded: facts?.lastRequestEnded,
  };
  return {
    hasPendingEdits: false,
    ...defined({ permissionLevel: facts?.permissionLevel }),
    ...asFields(earlier),
    sessionId: chat.id,
    title: chat.title,
    lastMessageDate: chat.lastMessageDate,
    timing: defined(timing),
    initialLocation: 'panel',
    isEmpty: chat.turns === 0,
    isExternal: false,
    ...defined({ lastResponseState: facts?.lastResponseState }),
  };
}

/** As the fields will be read back, since JSON has no undefined. */
function defined(fields: Record<string, unknown>): Fields {
  for (const key in fields) if (fields[key] === undefined) delete fields[key];
  return fields;
}
