import type { Chat } from '../../model/chat';
import { pathKey } from '../../model/project';
import { isRoo } from '../../model/roo-flavours';
import { readBrought } from '../../repair/bring/brought-record';
import { canBeBrought } from '../../repair/bring/resolve';
import { examine } from '../../repair/examine';
import { EVIDENCE } from '../../repair/projects/evidence';
import type { Import } from './repairs';
import type { EngineContext } from './context';

/** Chats of this project that are filed under an earlier identity of it. */
export interface EarlierChats {
  readonly storeId: string;
  readonly name: string;
  readonly why: string;
  readonly chats: readonly Chat[];
  readonly imports: readonly Import[];
}

/** @param everyChat The chats of this window's stores, whichever project they belong to. */
export async function earlierChats(context: EngineContext, everyChat: readonly Chat[]): Promise<EarlierChats[]> {
  const { leads, store: own } = context;
  if (leads.length === 0) return [];
  const brought = readBrought(context.userData, own.id).ids;
  const here = new Map(
    everyChat
      .filter(({ workspaceId, state }) => workspaceId === own.id && state !== 'orphaned')
      .map((chat) => [chat.id, chat]),
  );
  const isNews = (chat: Chat) => {
    const known = here.get(chat.id);
    return (
      !brought.has(chat.id) &&
      (!known ||
        (known.state !== 'deleted' && (chat.turns > known.turns || chat.lastMessageDate > known.lastMessageDate)))
    );
  };
  const diagnoses = await examine(
    context.scanner,
    leads.map(({ store }) => store),
  );

  const groups = leads.map(({ store, evidence: { kind, moved } }, n): EarlierChats => {
    const chats = diagnoses[n]!.chats.filter((chat) => canBeBrought(chat) && isNews(chat));
    const wasThere = ({ source, projectFolder = '', files }: Chat) =>
      isRoo(source) && files.length > 0 && moved && pathKey(projectFolder) === pathKey(moved.from);
    const tasks = moved && pathKey(moved.from) !== pathKey(moved.to) ? everyChat.filter(wasThere) : [];
    const imports = [
      ...chats.map(({ id }): Import => ({
        source: 'vscode',
        origin: { from: 'store', storeId: store.id, chatId: id, byName: false },
      })),
      ...tasks.map(({ id, source }): Import => ({
        source,
        origin: { from: 'project', chatId: id, folder: moved?.to ?? '' },
      })),
    ];
    return { storeId: store.id, name: store.name, why: EVIDENCE[kind], chats: [...chats, ...tasks], imports };
  });
  return groups.filter(({ chats }) => chats.length > 0);
}
