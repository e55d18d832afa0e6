import { memorySource } from '../../formats/json/byte-source';
import { readSession, summarizeSession } from '../../formats/vscode/session';
import { writeSession } from '../../formats/vscode/write-session';
import type { Chat } from '../../model/chat';
import { canHeal } from '../../model/damage';
import type { Store } from '../../model/store';
import type { Open } from '../../sources/source';
import { transcriptPath, turnsOnlyInTranscript } from '../../sources/vscode/copilot-transcript';
import { formatOf, openSession, properPath, sessionPath } from '../../sources/vscode/session-files';
import { describeFile, withFiles } from '../../storage/files';
import type { Arrival } from './arrival';

/** The chat with the turns that only Copilot's transcript has. Undefined if it has none to add. */
export function transcriptArrival(store: Store, id: string, known: Chat | undefined): Arrival | undefined {
  const file = transcriptPath(store, id);
  const chat = known?.files.length ? known : undefined;
  const isOffLimits = chat && (chat.beingWritten || (chat.damage.length > 0 && !canHeal(chat.damage)));
  if (isOffLimits || !describeFile(file)) return undefined;

  const extended = (open: Open) => {
    const session = chat ? openSession(chat, open) : readSession(memorySource(Buffer.alloc(0)), 'log');
    const added = turnsOnlyInTranscript(file, open, session, chat?.lastMessageDate ?? 0);
    return added.length > 0 ? { ...session, turns: [...session.turns, ...added] } : undefined;
  };
  const found = withFiles((open) => {
    const session = extended(open);
    return session && summarizeSession(session, 0);
  });
  if (!found) return undefined;

  const path = chat ? properPath(chat) : sessionPath(store.folder, id, 'log');
  const identity = { id, created: found.lastMessageDate };
  return {
    origin: { from: 'transcript', chatId: id },
    id,
    relation: 'partial',
    title: known?.turns ? known.title : found.title,
    renamed: false,
    turns: found.turns,
    replaces: chat?.files ?? [],
    files: (open) =>
      [extended(open)].flatMap((session) =>
        session ? { path, content: writeSession(session, formatOf(path), identity) } : [],
      ),
  };
}
