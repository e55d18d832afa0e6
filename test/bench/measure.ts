import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { ROOT } from '../support/files';

export const CLI = path.join(ROOT, 'dist', 'cli.js');
const REPORT_MEMORY = ['--require', path.join(__dirname, 'report-memory.js')];

function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Runs a program in a bare environment, and returns its wall time in milliseconds. */
export function timeProgram(program, args, home, codes = [0]) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, {
    env: { HOME: home, PATH: '', LANG: 'C.UTF-8' },
    maxBuffer: Infinity,
  });
  assert.ok(codes.includes(status), `${program} ${args.join(' ')}: ${error ?? stderr}`);
  return performance.now() - start;
}

export const timeCli = (home, ...args) => timeProgram(process.execPath, [CLI, ...args], home);

/** The wall time and the peak memory, in megabytes, of a Node program. */
export function weighNode(home, ...args) {
  const start = performance.now();
  const { status, stderr, output } = spawnSync(process.execPath, [...REPORT_MEMORY, ...args], {
    env: { HOME: home },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  assert.equal(status, 0, String(stderr));
  return { ms: performance.now() - start, megabytes: Number(String(output[3])) / 1024 };
}

/** The median of each contender. They take turns, so that a slow moment on the machine hits them alike. */
export async function race(rounds, ...contenders) {
  const times = contenders.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [n, contender] of contenders.entries()) times[n].push(await contender());
  return times.map(median);
}

export function report(work, figure, target, isMet, detail = '') {
  const verdict = isMet === undefined ? '' : isMet ? 'met' : 'MISSED';
  console.log([work.padEnd(66), figure.padStart(9), target.padEnd(10), verdict.padEnd(7), detail].join(' '));
}

/** Reports `a / b` against a bound such as `>= 3`. */
export function reportRatio(work, [a, b], bound = '', unit = 'ms') {
  const [comparison, limit] = bound.split(' ');
  const isMet = { '>=': a / b >= Number(limit), '<=': a / b <= Number(limit) }[comparison];
  report(work, `${(a / b).toFixed(2)}x`, bound, isMet, `${a.toFixed(0)} ${unit} / ${b.toFixed(0)} ${unit}`);
}

export function skipped(work, why) {
  console.log(`${work}: skipped, because ${why}.`);
}
