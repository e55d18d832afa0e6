import { version } from '../../package.json';
import { messageOf } from '../model/errors';
import { EXIT, type ExitCode, exitCodeOfError } from './exit-codes';
import { HELP } from './help';
import { Names } from './names';
import { type CommandName, parseInvocation } from './options';
import { openSession, type Session } from './session';
import { Terminal } from './terminal';

type Command = (session: Session) => Promise<ExitCode>;

/** Loaded on demand, so that a quick check does not pay for setting up the rest. */
const COMMANDS: Readonly<Record<CommandName | 'list' | 'watch', () => Promise<Command>>> = {
  repair: async () => (await import('./commands/repair')).repairCommand,
  list: async () => (await import('./commands/list')).listCommand,
  watch: async () => (await import('./commands/watch')).watchCommand,
  sessions: async () => (await import('./commands/sessions')).sessionsCommand,
  undo: async () => (await import('./commands/undo')).undoCommand,
  search: async () => (await import('./commands/search')).searchCommand,
  export: async () => (await import('./commands/export')).exportCommand,
  backup: async () => (await import('./commands/copies')).backupCommand,
  restore: async () => (await import('./commands/copies')).restoreCommand,
  forget: async () => (await import('./commands/copies')).forgetCommand,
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
    const { list, watch } = invocation.options;
    const command = await COMMANDS[list ? 'list' : watch ? 'watch' : invocation.command]();
    return await command(session);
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
