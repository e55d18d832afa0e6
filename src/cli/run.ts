import { version } from '../../package.json';
import { messageOf } from '../model/errors';
import { backupCommand, forgetCommand, restoreCommand } from './commands/copies';
import { exportCommand } from './commands/export';
import { listCommand } from './commands/list';
import { repairCommand } from './commands/repair';
import { searchCommand } from './commands/search';
import { sessionsCommand } from './commands/sessions';
import { undoCommand } from './commands/undo';
import { watchCommand } from './commands/watch';
import { EXIT, type ExitCode, exitCodeOfError } from './exit-codes';
import { HELP } from './help';
import { Names } from './names';
import { type CommandName, parseInvocation } from './options';
import { openSession, type Session } from './session';
import { Terminal } from './terminal';

const COMMANDS: Readonly<Record<CommandName, (session: Session) => Promise<ExitCode>>> = {
  repair: (session) =>
    (session.options.list ? listCommand : session.options.watch ? watchCommand : repairCommand)(session),
  search: searchCommand,
  export: exportCommand,
  backup: backupCommand,
  restore: restoreCommand,
  forget: forgetCommand,
  sessions: sessionsCommand,
  undo: undoCommand,
};

export async function run(args: readonly string[]): Promise<ExitCode> {
  // Both are read before parsing, since they also shape the report of a mistake in the arguments.
  const terminal = new Terminal(args.includes('--json'));
  let names = new Names(args.includes('--redacted'));
  try {
    const invocation = parseInvocation(args);
    if (invocation.options.help || invocation.options.version) {
      process.stdout.write(`${invocation.options.help ? HELP : version}\n`);
      return EXIT.done;
    }
    const session = openSession(invocation, terminal);
    names = session.names;
    return await COMMANDS[invocation.command](session);
  } catch (error) {
    const code = exitCodeOfError(error);
    const message = names.message(messageOf(error));
    terminal.json({ status: 'error', error: message });
    terminal.warn(code === EXIT.usage ? `${message}\nSee: chat-rescue --help` : message);
    return code;
  } finally {
    terminal.flush();
  }
}
