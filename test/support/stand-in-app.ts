import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { INDEX_KEY, readDatabase, writeDatabase } from './database';

/** Behaves as the desktop app does towards its databases: reads them once, and writes its own index back as it quits. */
async function serve([userData, ...databases]) {
  const lock = path.join(userData, 'code.lock');
  fs.writeFileSync(lock, String(process.pid));
  const held = await Promise.all(databases.map(readDatabase));
  const steps = {
    removeLock: () => fs.rmSync(lock),
    async flush({ index, spoil }) {
      for (const [n, database] of databases.entries()) {
        await writeDatabase(database, { ...held[n], ...(index && { [INDEX_KEY]: index }) });
        if (spoil) fs.writeFileSync(database, 'spoilt');
        fs.copyFileSync(database, `${database}.backup`);
      }
    },
  };
  process.on(
    'message',
    ({ step, ...options }) => void Promise.resolve(steps[step](options)).then(() => process.send('done')),
  );
  process.send('ready');
}

export async function startApp(profile, ...workspaces) {
  const child = fork(__filename, [profile.userData, ...workspaces.map(({ database }) => database)], {
    execArgv: ['--require', 'tsx/cjs'],
  });
  await once(child, 'message');
  const step = (name, options) => child.send({ step: name, ...options }) && once(child, 'message');
  const crash = () => child.kill('SIGKILL') && once(child, 'exit');
  return {
    pid: child.pid,
    step,
    crash,
    async quit(options) {
      await step('removeLock');
      await step('flush', options);
      await crash();
    },
  };
}

if (require.main === module) void serve(process.argv.slice(2));
