import { parseArgs } from 'node:util';
import { codeOf, messageOf } from '../model/errors';
import { UsageError } from './exit-codes';

const OPTIONS = {
  apply: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
  'when-closed': { type: 'boolean' },
  'remove-orphans': { type: 'boolean' },
  'remove-empty': { type: 'boolean' },
  'recover-orphans': { type: 'boolean' },
  merge: { type: 'boolean' },
  adopt: { type: 'string' },
  watch: { type: 'boolean' },
  all: { type: 'boolean' },
  out: { type: 'string' },
  format: { type: 'string' },
  list: { type: 'boolean' },
  'show-all': { type: 'boolean' },
  compact: { type: 'boolean' },
  insiders: { type: 'boolean' },
  'user-data-dir': { type: 'string' },
  redacted: { type: 'boolean' },
  json: { type: 'boolean' },
  yes: { type: 'boolean', short: 'y' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

type OptionName = keyof typeof OPTIONS;

const EVERYWHERE: readonly OptionName[] = [
  'insiders',
  'user-data-dir',
  'redacted',
  'json',
  'yes',
  'help',
  'version',
  'compact',
];

interface Syntax {
  readonly options: readonly OptionName[];
  readonly operands: readonly [least: number, most: number];
  readonly operand?: string;
}

const SYNTAX = {
  repair: {
    options: [
      'apply',
      'dry-run',
      'when-closed',
      'remove-orphans',
      'remove-empty',
      'recover-orphans',
      'merge',
      'adopt',
      'watch',
      'list',
      'show-all',
    ],
    operands: [0, 1],
  },
  sessions: { options: ['show-all'], operands: [0, 1] },
  search: { options: ['show-all'], operands: [1, Infinity], operand: 'some text to look for' },
  export: { options: ['all', 'out', 'format'], operands: [0, Infinity] },
  backup: { options: [], operands: [0, 1] },
  restore: { options: ['dry-run', 'when-closed'], operands: [1, 1], operand: 'a chat id' },
  forget: { options: [], operands: [1, 1], operand: 'a chat id' },
  undo: { options: ['dry-run', 'when-closed'], operands: [0, 0] },
} as const satisfies Record<string, Syntax>;

export type CommandName = keyof typeof SYNTAX;
export type Options = ReturnType<typeof parse>['values'];

export interface Invocation {
  readonly command: CommandName;
  readonly operands: readonly string[];
  readonly options: Options;
}

/** A server's workspace id can start with a minus sign. */
const NEGATIVE_ID = /^-[\da-f]{4,}$/;
const SHIELD = '\0';

function parse(args: readonly string[]) {
  try {
    const shielded = args.map((arg) => (NEGATIVE_ID.test(arg) ? SHIELD + arg : arg));
    return parseArgs({ args: shielded, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const isUnknown = codeOf(error) === 'ERR_PARSE_ARGS_UNKNOWN_OPTION';
    const hint = args.includes('search') ? ' To look for text that starts with a dash, put -- before it.' : '';
    throw new UsageError(isUnknown ? `${messageOf(error).split('. ', 1)[0]}.${hint}` : messageOf(error));
  }
}

function isCommand(word: string | undefined): word is CommandName {
  return word !== undefined && Object.hasOwn(SYNTAX, word);
}

export function parseInvocation(args: readonly string[]): Invocation {
  const { values, positionals } = parse(args);
  const options = values.adopt === undefined ? values : { ...values, adopt: values.adopt.replace(SHIELD, '') };
  const words = positionals.map((word) => word.replace(SHIELD, ''));
  const [first] = words;
  const command = isCommand(first) ? first : 'repair';
  const operands = words.slice(isCommand(first) ? 1 : 0);
  if (!options.help && !options.version) check(SYNTAX[command], command, operands, options);
  return { command, operands, options };
}

function check(syntax: Syntax, command: string, operands: readonly string[], options: Options): void {
  const allowed: readonly string[] = [...EVERYWHERE, ...syntax.options];
  const foreign = Object.keys(options).find((name) => !allowed.includes(name));
  if (foreign) throw new UsageError(`--${foreign} does not go with ${command}.`);
  const [least, most] = syntax.operands;
  if (operands.length < least) throw new UsageError(`${command} needs ${syntax.operand}.`);
  if (operands.length > most) throw new UsageError(`Unexpected argument '${operands[most]}'.`);
}
