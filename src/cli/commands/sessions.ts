import { isLost } from '../../model/chat';
import { count } from '../../model/wording';
import { examine } from '../../repair/examine';
import { chatJson, chatRows } from '../chat-report';
import { EXIT, type ExitCode } from '../exit-codes';
import { suggest } from '../next-command';
import { storeHeading } from '../plan-report';
import { selectStores } from '../select';
import type { Session } from '../session';

export async function sessionsCommand(session: Session): Promise<ExitCode> {
  const { scanner, terminal, names, operands, options } = session;
  const diagnoses = await examine(scanner, selectStores(session, operands[0]), { progress: terminal.progress });
  const groups = diagnoses.map((diagnosis) => ({
    ...diagnosis,
    chats: diagnosis.chats.filter(({ state }) => options['show-all'] || state !== 'empty'),
  }));
  const chats = groups.flatMap((group) => group.chats);

  for (const { store, obstacle } of groups)
    if (obstacle) terminal.warn(`${names.store(store)}: ${names.message(obstacle.message)}`);
  if (options.json) {
    terminal.json({ sessions: chats.map((chat) => chatJson(session, chat)) });
    return EXIT.done;
  }
  for (const group of groups.filter(({ chats }) => chats.length > 0)) {
    terminal.say(...storeHeading(session, group.store));
    terminal.table(chatRows(session, group.chats), '  ');
    if (!options.compact) terminal.say();
  }
  const lost = chats.filter(isLost).length;
  terminal.say(`${count(chats.length, 'chat')}, ${lost} lost.`);
  if (lost > 0) suggest(session, 'To preview the repair', []);
  return EXIT.done;
}
