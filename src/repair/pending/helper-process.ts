import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EditorWatch } from '../../storage/editor-watch';
import { isLocked } from '../../storage/lock';
import { loadChildProcess } from '../../storage/on-demand';

const START_PATIENCE_MS = 15_000;
const START_POLL_MS = 20;

/** One helper waits for each run of the app. 0 stands for an app whose process cannot be told. */
export function helperLockName(appPid: number): string {
  return `helper-${appPid}`;
}

/** Returns once a helper is seen waiting for this run of the app, or has already finished. */
export async function startHelper(editor: EditorWatch): Promise<void> {
  const { userData, pid = 0 } = editor;
  if (isLocked(userData, helperLockName(pid))) return;

  // The working directory must be outside the install folder, which an update replaces.
  const helper = loadChildProcess().spawn(
    process.execPath,
    [path.join(__dirname, 'helper.js'), userData, String(pid)],
    {
      cwd: userData,
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      detached: true,
      stdio: 'ignore',
      windowsHide: true,
    },
  );
  let cause: string | undefined;
  helper.on('error', (error) => (cause = error.message));
  helper.on('exit', (code, signal) => (cause = `it ended with ${signal ?? `exit code ${code}`}`));
  helper.unref();

  const deadline = performance.now() + START_PATIENCE_MS;
  while (!isLocked(userData, helperLockName(pid)) && helper.exitCode !== 0) {
    if (performance.now() > deadline) cause ??= 'it did not answer';
    if (cause) throw new Error(`The fix is stored, but the helper that applies it did not start: ${cause}.`);
    await sleep(START_POLL_MS);
  }
}
