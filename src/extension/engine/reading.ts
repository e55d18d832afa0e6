import { findStoresAndRemains } from '../../archive/copies/weigh';
import { exportChats, type ExportFormat, type ExportResult } from '../../archive/export/export';
import { search, type SearchResult } from '../../archive/search/search';
import { TranscriptCache } from '../../archive/transcript-cache';
import { type Chat, type ChatRef, explainState, keyOf, newestFirst } from '../../model/chat';
import type { ChatOutline } from '../../model/reader-protocol';
import { fold } from '../../model/search';
import type { Turn } from '../../model/transcript';
import { count } from '../../model/wording';
import { examine, examineOne } from '../../repair/examine';
import { type HostId, hostIdOf } from '../../sources/copilot/host-id';
import { describeFile } from '../../storage/files';
import { pauseIfDue } from '../../storage/pause';
import type { EngineContext } from './context';

/** Bounds what crosses to the page and is laid out there, however large a turn is. */
const TURN_CHARACTERS = 400_000;
const PART_CHARACTERS = 2000;
const FIND_BATCH_TURNS = 50;
const SHOWN_HITS = 100;

export function readingCalls(context: EngineContext) {
  const { userData, scanner } = context;
  const transcripts = new TranscriptCache(userData);
  const beingRead = new Map<string, Chat>();
  const latest = { find: 0, search: 0 };

  /** The chat as it is now. Its store is scanned again only if its files have changed. */
  async function chatOf(ref: ChatRef, afresh = false): Promise<Chat> {
    const known = afresh ? undefined : beingRead.get(keyOf(ref));
    if (known?.files.every(({ path, stamp }) => describeFile(path)?.stamp === stamp)) return known;
    const { chats } = await examineOne(scanner, context.storeById(ref.workspaceId), context.scanOptions);
    const chat = chats.find(({ id }) => id === ref.id);
    if (!chat) throw new Error('This chat’s file is gone, and there is no copy of it.');
    beingRead.set(keyOf(ref), chat);
    return chat;
  }

  return {
    chat: (ref: ChatRef): Promise<Chat> => chatOf(ref),

    async outline(ref: ChatRef): Promise<ChatOutline> {
      const chat = await chatOf(ref, true);
      const note = chat.damage.length > 0 || chat.files.length === 0 ? explainState(chat) : undefined;
      const canReopen = chat.files.length > 0 && context.stores.some(({ id }) => id === chat.workspaceId);
      return transcripts.use(chat, ({ length, gaps }) => ({ title: chat.title, length, gaps, note, canReopen }));
    },

    async turns(ref: ChatRef, from: number, to: number): Promise<Turn[]> {
      return transcripts.use(await chatOf(ref), (transcript) =>
        indexes(from, Math.min(to, transcript.length)).map((index) => abridged(transcript.turn(index))),
      );
    },

    /** The turns that hold the text anywhere, folded parts included. Undefined once a newer request has come. */
    async findIn(ref: ChatRef, query: string): Promise<number[] | undefined> {
      const [request, term] = [++latest.find, fold(query)];
      const holds = ({ prompt = '', parts }: Turn) =>
        [prompt, ...parts.flatMap(({ label = '', text }) => [label, text])].some((text) => fold(text).includes(term));
      const found: number[] = [];
      for (let from = 0, length = 1; from < length; from += FIND_BATCH_TURNS) {
        length = transcripts.use(await chatOf(ref), (transcript) => {
          found.push(
            ...indexes(from, Math.min(from + FIND_BATCH_TURNS, transcript.length)).filter((index) =>
              holds(transcript.turn(index)),
            ),
          );
          return transcript.length;
        });
        await pauseIfDue();
        if (request !== latest.find) return undefined;
      }
      return found;
    },

    /** Undefined once a newer request has come. */
    async search(
      text: string,
      everywhere: boolean,
    ): Promise<(SearchResult & { total: number; places: Record<string, string> }) | undefined> {
      const request = ++latest.search;
      const stores = everywhere
        ? [
            ...context.stores,
            ...findStoresAndRemains(userData).filter(({ id }) => !context.stores.some((own) => own.id === id)),
          ]
        : context.stores;
      const diagnoses = await examine(scanner, stores, context.scanOptions);
      const chats = diagnoses
        .flatMap((diagnosis) => diagnosis.chats)
        .filter((chat) => chat.state !== 'empty' && (everywhere || context.includes(chat)));
      const { hits, failures } = await search(userData, chats.sort(newestFirst), text, {
        isStale: () => request !== latest.search,
      });
      const places = Object.fromEntries(stores.map(({ id, name }) => [id, name]));
      return request === latest.search
        ? { hits: hits.slice(0, SHOWN_HITS), failures, total: hits.length, places }
        : undefined;
    },

    async exportChats(
      refs: readonly ChatRef[],
      folder: string,
      formats: readonly ExportFormat[],
    ): Promise<ExportResult> {
      const stores = [...new Set(refs.map(({ workspaceId }) => workspaceId))].map((id) => context.storeById(id));
      const wanted = new Set(refs.map(keyOf));
      const chats = (await examine(scanner, stores, context.scanOptions)).flatMap((diagnosis) => diagnosis.chats);
      return exportChats(
        userData,
        chats.filter((chat) => wanted.has(keyOf(chat))),
        folder,
        formats,
      );
    },

    copilotHostId: (chatId: string): HostId | undefined => hostIdOf(userData, chatId),
  };
}

function indexes(from: number, to: number): number[] {
  return Array.from({ length: Math.max(to - from, 0) }, (_, n) => from + n);
}

function abridged({ prompt, at, parts }: Turn): Turn {
  let room = TURN_CHARACTERS;
  const cut = (text: string) => {
    const length = Math.max(room, PART_CHARACTERS);
    room -= text.length;
    return text.length > length
      ? `${text.slice(0, length)}\n\n[${count(text.length - length, 'more character')}. An export has them all.]`
      : text;
  };
  // What was said gets the room first.
  const said = {
    prompt: prompt && cut(prompt),
    parts: parts.map((part) => (part.kind === 'markdown' ? { ...part, text: cut(part.text) } : part)),
  };
  return {
    at,
    prompt: said.prompt,
    parts: said.parts.map((part) => (part.kind === 'markdown' ? part : { ...part, text: cut(part.text) })),
  };
}
