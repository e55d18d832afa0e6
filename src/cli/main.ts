#!/usr/bin/env node
import { codeOf } from '../model/errors';
import { run } from './run';

// A reader such as `head` may stop listening, which must not stop a repair halfway.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

void run(process.argv.slice(2)).then((code) => (process.exitCode = code));
