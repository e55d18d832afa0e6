import os from 'node:os';
import * as commandLine from './command-line';
import * as editor from './editor';
import { skipped } from './measure';

/** Runs the parts that the arguments name, or all of them. */
async function run(wanted) {
  console.log(`${os.cpus()[0].model}, ${os.availableParallelism()} cores, Node ${process.version}`);
  if (!process.env.CODE_SERVER) skipped('Everything in the editor', 'CODE_SERVER does not name its program');
  const parts = Object.entries({ ...commandLine, ...(process.env.CODE_SERVER && editor) });
  for (const [name, part] of parts) if (wanted.length === 0 || wanted.includes(name)) await part();
}

void run(process.argv.slice(2));
