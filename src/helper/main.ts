import { setTimeout as sleep } from 'node:timers/promises';
import { helperLockName } from '../repair/pending/helper-process';
import { hasPendingFixes } from '../repair/pending/records';
import { EditorWatch } from '../storage/editor-watch';
import { acquireLock } from '../storage/lock';
import { isAlive } from '../storage/processes';

const POLL_MS = 200;
const RIVAL_PATIENCE_MS = 1000;
/** How long the app can live on, and write, after it has removed its lock. */
const SHUTDOWN_MS = 8000;

/** Waits for this run of the app only: the Windows updater kills what is still running, and the next run has its own. */
async function waitForQuit(editor: EditorWatch, appPid: number): Promise<void> {
  const isRunning = () => (appPid ? isAlive(appPid) : editor.isRunning());
  while (isRunning() && hasPendingFixes(editor.userData)) await sleep(POLL_MS);
  if (!appPid && hasPendingFixes(editor.userData)) await sleep(SHUTDOWN_MS);
}

async function main([userData = '', pid]: readonly string[]): Promise<void> {
  const appPid = Number(pid);
  const release = await acquireLock(userData, helperLockName(appPid), RIVAL_PATIENCE_MS);
  if (!release) return;
  try {
    const editor = new EditorWatch(userData, appPid);
    await waitForQuit(editor, appPid);
    if (!hasPendingFixes(userData)) return;
    const { applyPendingFixes } = await import('../repair/pending/apply-pending');
    const { StoreScanner } = await import('../sources/store-scanner');
    // No one is listening here. The reason for a failure is in the pending fix, for the next start to report.
    await applyPendingFixes(new StoreScanner(editor)).catch(() => undefined);
  } finally {
    release();
  }
}

void main(process.argv.slice(2));
