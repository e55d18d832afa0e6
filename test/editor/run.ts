import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { runTests } from '@vscode/test-electron';
import { ROOT, scratchFolder } from '../support/files';
import { buildHostSuite } from './support/host-suite';
import { isOffline } from './support/roo';

/** The desktop app runs the tests that live in its extension host. Those that drive the window need a browser. */
async function inDesktopApp() {
  const launchArgs = [
    scratchFolder(),
    '--user-data-dir',
    scratchFolder(),
    '--disable-extensions',
    '--disable-workspace-trust',
  ];
  await runTests({ extensionDevelopmentPath: ROOT, extensionTestsPath: buildHostSuite(), launchArgs });
}

function inCodeServer(args) {
  const mocha = [
    process.execPath,
    path.join(ROOT, 'node_modules', 'mocha', 'bin', 'mocha.js'),
    '--timeout',
    '180000',
    '--exit',
    ...args,
    'test/editor/scenarios/*.test.ts',
  ];
  // Roo Code calls public services as it starts, so with it everything runs where there is only a loopback interface.
  const isolated = ['unshare', '--net', '--map-root-user', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const [program, ...rest] = process.env.ROO_EXTENSION_DIR && !isOffline() ? [...isolated, ...mocha] : mocha;
  process.exitCode = spawnSync(program, rest, { cwd: ROOT, stdio: 'inherit' }).status ?? 1;
}

if (process.env.CODE_SERVER) inCodeServer(process.argv.slice(2));
else void inDesktopApp();
