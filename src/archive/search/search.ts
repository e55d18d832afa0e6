import { type Chat, isReadable, stampOf } from '../../model/chat';
import { messageOf } from '../../model/errors';
import { fold, type Hit, snippetAround } from '../../model/search';
import { withFiles } from '../../storage/files';
import { pauseIfDue } from '../../storage/pause';
import { readTranscript } from '../open-chat';
import { type Block, blocksOf, readSearchData, searchDataPath, TURN_END, writeSearchData } from './search-data';

export interface SearchResult {
  readonly hits: readonly Hit[];
  readonly failures: readonly { readonly id: string; readonly message: string }[];
}

export interface SearchOptions {
  readonly progress?: (done: number, total: number) => void;
  /** Asked between chats, so that a search that a newer one has replaced can stop. */
  readonly isStale?: () => boolean;
}

interface Query {
  readonly phrase: string;
  readonly words: readonly string[] | undefined;
}

interface Match extends Omit<Hit, 'chat'> {
  readonly isPhrase: boolean;
}

/** Finds the chats that hold the text or, if none does, those that hold each of its words. */
export async function search(
  userData: string,
  chats: readonly Chat[],
  text: string,
  options: SearchOptions = {},
): Promise<SearchResult> {
  const phrase = fold(text.trim());
  const words = [...new Set(phrase.split(/\s+/))];
  const phrases: Hit[] = [];
  const scattered: Hit[] = [];
  const failures: { id: string; message: string }[] = [];
  for (const [done, chat] of chats.entries()) {
    if (phrase === '' || options.isStale?.()) break;
    try {
      // Once one chat has the phrase, scattered words no longer count and need not be looked for.
      const query = { phrase, words: phrases.length > 0 || words.length === 1 ? undefined : words };
      const match = isReadable(chat)
        ? withBlocks(userData, chat, (blocks) => matchIn(chat.title, blocks, query))
        : matchIn(chat.title, [], query);
      if (match) (match.isPhrase ? phrases : scattered).push({ ...match, chat });
    } catch (error) {
      failures.push({ id: chat.id, message: messageOf(error) });
    }
    options.progress?.(done + 1, chats.length);
    await pauseIfDue();
  }
  return { hits: phrases.length > 0 ? phrases : scattered, failures };
}

function withBlocks<T>(userData: string, chat: Chat, work: (blocks: Iterable<Block>) => T): T {
  const file = searchDataPath(userData, chat.workspaceId, chat.id);
  const stamp = `${stampOf(chat)}${chat.copy?.takenAt ?? ''}`;
  const fromDisk = () => withFiles((open) => work(readSearchData(open(file), stamp)));
  try {
    return fromDisk();
  } catch {
    return withFiles((open) => {
      const transcript = readTranscript(userData, chat, open);
      try {
        writeSearchData(file, stamp, blocksOf(transcript));
        return fromDisk();
      } catch {
        // A full or read-only disk makes searching slower, not impossible.
        return work(blocksOf(transcript));
      }
    });
  }
}

function matchIn(title: string, blocks: Iterable<Block>, { phrase, words }: Query): Match | undefined {
  const foldedTitle = fold(title);
  const missing = new Set(words?.filter((word) => !foldedTitle.includes(word)));
  let firstWord: (() => Omit<Match, 'isPhrase'>) | undefined;
  let turnsBefore = 0;
  for (const block of blocks) {
    const at = block.folded.indexOf(phrase);
    if (at >= 0) return { ...locate(block, at, phrase, turnsBefore), isPhrase: true };
    for (const word of missing) {
      const [wordAt, turns] = [block.folded.indexOf(word), turnsBefore];
      if (wordAt < 0) continue;
      missing.delete(word);
      firstWord ??= () => locate(block, wordAt, word, turns);
    }
    turnsBefore += countTurns(block.folded, block.folded.length);
  }
  const inTitle = { turn: 0, snippet: title };
  if (foldedTitle.includes(phrase)) return { ...inTitle, isPhrase: true };
  return words && missing.size === 0 ? { ...(firstWord?.() ?? inTitle), isPhrase: false } : undefined;
}

function countTurns(bytes: Buffer, end: number): number {
  let turns = 0;
  for (let at = bytes.indexOf(0); at >= 0 && at < end; at = bytes.indexOf(0, at + 1)) turns++;
  return turns;
}

function locate({ folded, original }: Block, at: number, term: string, turnsBefore: number): Omit<Match, 'isPhrase'> {
  const turn = countTurns(folded, at);
  const bytes = original();
  let start = 0;
  for (let n = 0; n < turn; n++) start = bytes.indexOf(TURN_END, start) + 1;
  const text = bytes.toString('utf8', start, bytes.indexOf(TURN_END, start));
  const upToMatch = folded.toString('utf8', folded.lastIndexOf(TURN_END, at) + 1, at) + term;
  return { turn: turnsBefore + turn, snippet: snippetAround(text, upToMatch, term) };
}
