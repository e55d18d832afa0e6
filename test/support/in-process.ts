import sinon from 'sinon';
import { run } from '../../src/cli/run';

/** Runs the command line inside the test's process, where sinon can reach its clock and its file system. */
export async function runHere(profile, args) {
  let printed = '';
  const sandbox = sinon.createSandbox();
  for (const stream of [process.stdout, process.stderr])
    sandbox.stub(stream, 'write').callsFake((text) => Boolean((printed += text)));
  sandbox.stub(process, 'env').value({ COPILOT_HOME: profile.home });
  try {
    return { code: await run(['--user-data-dir', profile.userData, '--yes', ...args]), printed };
  } finally {
    sandbox.restore();
  }
}
