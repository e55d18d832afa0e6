import Mocha from 'mocha';

/** The editor calls this in its extension host. */
export async function run() {
  const mocha = new Mocha({ timeout: 60_000 });
  mocha.suite.emit('pre-require', globalThis, 'host', mocha);
  await import('./window.test');
  const failures = [];
  const runner = await new Promise((resolve) => {
    const started = mocha
      .run(() => resolve(started))
      .on('fail', (test, error) => failures.push(`${test.title}: ${error.message}`));
  });
  if (failures.length > 0 || runner.stats.passes === 0)
    throw new Error(`${runner.stats.passes} passed.\n${failures.join('\n')}`);
}
