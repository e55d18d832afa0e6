import path from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT } from '../../support/files';

/** Compiles the tests that run inside an extension host, and returns the module that the editor is to load. */
export function buildHostSuite() {
  const outfile = path.join(ROOT, '.vscode-test', 'host-suite.js');
  const entryPoints = [path.join(__dirname, '..', 'host', 'index.ts')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', packages: 'external', logLevel: 'warning' });
  return outfile;
}
