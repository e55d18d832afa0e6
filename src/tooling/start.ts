import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeSample } from './sample';

/** The editors' commands, each with what aims the command line at that editor's data. */
const EDITORS: Readonly<Record<string, readonly string[]>> = {
  code: [],
  'code-insiders': ['--insiders'],
  codium: [],
  'code-oss': [],
  'code-server': [],
};

function isOnPath(command: string): boolean {
  const name = process.platform === 'win32' ? `${command}.cmd` : command;
  return (process.env.PATH ?? '').split(path.delimiter).some((folder) => fs.existsSync(path.join(folder, name)));
}

function chatRescue(args: readonly string[], env = process.env): boolean {
  console.log(`\n$ chat-rescue ${args.join(' ')}`);
  return spawnSync(process.execPath, ['dist/cli.js', ...args], { stdio: 'inherit', env }).status === 0;
}

function installAndPreview(editor: string, options: readonly string[]): boolean {
  console.log(`Installing chat-rescue.vsix into ${editor}.`);
  // On Windows the editor's command is a batch file, which only a shell can run.
  const installed = spawnSync(`${editor} --install-extension chat-rescue.vsix --force`, {
    stdio: 'inherit',
    shell: true,
  });
  if (installed.status !== 0) return false;
  // An editor that has never been opened has no chats to preview, which is no failure of the installation.
  chatRescue(options);
  console.log('\nOpen “Chat Sessions” in the Explorer. To get the chat-rescue command too: npm install --global .');
  return true;
}

async function repairSample(): Promise<boolean> {
  console.log(`No editor is on the PATH (looked for ${Object.keys(EDITORS).join(', ')}), so nothing was installed.`);
  console.log('Repairing a scratch sample instead.');
  const userData = fs.mkdtempSync(path.join(os.tmpdir(), 'chat-rescue-sample-'));
  try {
    await writeSample(userData);
    const env = { ...process.env, COPILOT_HOME: userData };
    return [['sessions'], ['--apply', '--yes'], ['sessions']].every((args) =>
      chatRescue([...args, '--user-data-dir', userData], env),
    );
  } finally {
    fs.rmSync(userData, { recursive: true });
  }
}

async function start(): Promise<void> {
  const editor = Object.entries(EDITORS).find(([command]) => isOnPath(command));
  process.exitCode = (editor ? installAndPreview(...editor) : await repairSample()) ? 0 : 1;
}

void start();
