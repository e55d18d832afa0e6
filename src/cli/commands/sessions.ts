import { withEarlierCopy } from '../../archive/copies/weigh';
import { isLost } from '../../model/chat';
import { count } from '../../model/wording';
import { chatJson, chatRows } from '../chat-report';
import { EXIT, type ExitCode } from '../exit-codes';
import { idShortener } from '../names';
import { suggest } from '../next-command';
import { storeHeading } from '../plan-report';
import { examineSelection } from '../select';
import type { Session } from '../session';

export async function sessionsCommand(session: Session): Promise<ExitCode> {
  const { userData, terminal, names, operands, options } = session;
  const diagnoses = await examineSelection(session, operands[0]);
  const groups = diagnoses.map((diagnosis) => ({
    ...diagnosis,
    chats: diagnosis.chats
      .filter(({ state }) => options['show-all'] || (state !== 'empty' && state !== 'deleted'))
      .map((chat) => withEarlierCopy(userData, chat)),
  }));
  const chats = groups.flatMap((group) => group.chats);

  for (const { store, obstacle } of groups)
    if (obstacle) terminal.warn(`${names.store(store)}: ${names.message(obstacle.message)}`);
  if (options.json) {
    terminal.json({ sessions: chats.map((chat) => chatJson(session, chat)) });
    return EXIT.done;
  }
  const shortId = idShortener(diagnoses.flatMap((diagnosis) => diagnosis.chats.map(({ id }) => id)));
  for (const group of groups.filter(({ chats }) => chats.length > 0)) {
    terminal.say(...storeHeading(session, group.store));
    terminal.table(chatRows(session, group.chats, shortId), '  ');
    if (!options.compact) terminal.say();
  }
  const lost = chats.filter(isLost).length;
  terminal.say(`${count(chats.length, 'chat')}, ${lost} lost.`);
  if (lost > 0) suggest(session, 'To preview the repair', []);
  return EXIT.done;
}
