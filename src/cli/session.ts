import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { NotNowError } from '../model/errors';
import { StoreScanner } from '../sources/store-scanner';
import { EditorWatch } from '../storage/editor-watch';
import { globalStorage, userDataCandidates, workspaceStorage } from '../storage/user-data';
import { Names } from './names';
import type { Invocation, Options } from './options';
import type { Terminal } from './terminal';

/** One run of the command line against one user-data folder. */
export interface Session extends Invocation {
  readonly terminal: Terminal;
  readonly names: Names;
  readonly userData: string;
  readonly editor: EditorWatch;
  readonly scanner: StoreScanner;
}

export function openSession(invocation: Invocation, terminal: Terminal): Session {
  const userData = findUserData(invocation.options);
  const editor = new EditorWatch(userData);
  const names = new Names(Boolean(invocation.options.redacted), userData);
  return { ...invocation, terminal, names, userData, editor, scanner: new StoreScanner(editor) };
}

function findUserData(options: Options): string {
  const given = options['user-data-dir'];
  const machine = { platform: process.platform, home: os.homedir(), env: process.env };
  const candidates =
    given === undefined ? userDataCandidates(machine, Boolean(options.insiders)) : [path.resolve(given)];
  const found = candidates.find((folder) =>
    [workspaceStorage(folder), globalStorage(folder)].some((storage) => fs.existsSync(storage)),
  );
  if (found) return found;
  throw new Error(
    [
      'Found no VS Code data, which is a folder with User/workspaceStorage in it. Looked in:',
      ...candidates,
      'Name it with --user-data-dir DIR.',
    ].join('\n'),
  );
}

/** Throws unless the user agrees, or has agreed in advance with `--yes`. */
export async function confirm({ options, terminal }: Session, question: string): Promise<void> {
  if (options.yes) return;
  const answer = await terminal.ask(`${question} [y/N]`);
  if (answer === undefined)
    throw new Error('There was no answer, so nothing was changed. Add --yes to go ahead unasked.');
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new Error('Declined. Nothing was changed.');
}

/** Refuses before asking anything, where the answer could not be acted on. */
export function refuseWhileRunning({ editor, options }: Session): void {
  if (editor.isServer) editor.assertClosed();
  if (options['when-closed'] || !editor.isRunning()) return;
  throw new NotNowError(
    `Nothing was changed. ${editor.whyNotNow}\nOr add --when-closed, and it is done as soon as the editor quits.`,
  );
}
