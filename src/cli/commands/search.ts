import { search } from '../../archive/search/search';
import { dropOtherSearchData } from '../../archive/search/search-data';
import { newestFirst } from '../../model/chat';
import { count } from '../../model/wording';
import { chatJson, chatRows, reportFailures } from '../chat-report';
import { type ExitCode, UsageError } from '../exit-codes';
import { idShortener } from '../names';
import { suggest } from '../next-command';
import { examineSelection } from '../select';
import type { Session } from '../session';

export async function searchCommand(session: Session): Promise<ExitCode> {
  const { userData, terminal, names, operands, options } = session;
  const text = operands.join(' ');
  if (text.trim() === '') throw new UsageError('search needs some text to look for.');
  const diagnoses = await examineSelection(session);
  for (const { store, chats } of diagnoses)
    dropOtherSearchData(
      userData,
      store.id,
      chats.map(({ id }) => id),
    );
  const everyChat = diagnoses.flatMap(({ chats }) => chats);
  const chats = everyChat
    .filter(({ state }) => state !== 'empty' && (options['show-all'] || state !== 'deleted'))
    .sort(newestFirst);
  const { hits, failures } = await search(userData, chats, text, { progress: terminal.progress });

  if (options.json) {
    terminal.json({
      sessions: hits.map(({ chat, turn, snippet }) => ({
        ...chatJson(session, chat),
        turn,
        snippet: names.title(snippet),
      })),
    });
    return reportFailures(session, failures);
  }
  const shortId = idShortener(hits.length > 0 ? everyChat.map(({ id }) => id) : []);
  const rows = chatRows(
    session,
    hits.map(({ chat }) => chat),
    shortId,
  );
  terminal.table(
    rows.flatMap((row, n) =>
      options.compact ? [row] : [row, ['', '', '', { text: names.title(hits[n]?.snippet), colour: 'dim' as const }]],
    ),
  );
  terminal.say(`${count(hits.length, 'chat')} of ${chats.length} found.`);
  if (hits[0]) suggest(session, 'To read the first', ['export', shortId(hits[0].chat.id), '--out', '.']);
  return reportFailures(session, failures);
}
