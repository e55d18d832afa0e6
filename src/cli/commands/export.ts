import path from 'node:path';
import { EXPORT_FORMATS, exportChats } from '../../archive/export/export';
import { isReadable } from '../../model/chat';
import { count } from '../../model/wording';
import { reportFailures } from '../chat-report';
import { type ExitCode, UsageError } from '../exit-codes';
import { chatsNamed, examineSelection } from '../select';
import type { Session } from '../session';

export async function exportCommand(session: Session): Promise<ExitCode> {
  const { userData, terminal, names, operands, options } = session;
  const formats = EXPORT_FORMATS.filter((format) => format === (options.format?.toLowerCase() ?? format));
  if (formats.length === 0) throw new UsageError(`--format takes ${EXPORT_FORMATS.join(' or ')}.`);
  if (!options.out) throw new UsageError('export needs --out DIR.');
  if (Boolean(options.all) === operands.length > 0) throw new UsageError('export needs either chat ids or --all.');

  const everyChat = (await examineSelection(session)).flatMap(({ chats }) => chats);
  const isWanted = ({ state, source }: (typeof everyChat)[number]) =>
    state !== 'empty' && state !== 'deleted' && (source === 'vscode' || formats.includes('markdown'));
  const chosen = options.all
    ? everyChat.filter(isWanted)
    : [...new Set(operands.map((given) => chatsNamed(everyChat, given)[0]))];
  const blank = chosen
    .filter((chat) => !isReadable(chat))
    .map(({ id }) => ({ id, message: 'It has no turn that can be read.' }));
  const folder = path.resolve(options.out);
  const { written, failures } = await exportChats(userData, chosen.filter(isReadable), folder, formats);

  terminal.json({
    files: written.map(({ id, path: file }) => ({ id, path: names.place(file) })),
    skipped: blank.map(({ id }) => id),
  });
  terminal.say(`Wrote ${count(written.length, 'file')} to ${names.place(folder) ?? 'the folder'}.`);
  // With --all, a chat that has nothing to export is worth a word, but nothing has gone wrong.
  const blankCode = reportFailures(session, blank);
  return reportFailures(session, failures) || (options.all ? 0 : blankCode);
}
