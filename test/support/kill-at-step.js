const fs = require('node:fs');

/** Every call by which the product changes a disk. Opening counts only if it is for writing. */
const STEPS = [
  'mkdirSync',
  'openSync',
  'writeFileSync',
  'fchmodSync',
  'fsyncSync',
  'renameSync',
  'unlinkSync',
  'rmSync',
];
const isStep = (name, args) => name !== 'openSync' || args[1] === 'wx';

module.exports = { STEPS, isStep };

// Loaded ahead of the product with --require, this kills it as it reaches one step.
if (process.env.KILL_AT_STEP) {
  let steps = 0;
  for (const name of STEPS) {
    const real = fs[name];
    fs[name] = (...args) => {
      if (isStep(name, args) && ++steps === Number(process.env.KILL_AT_STEP)) process.kill(process.pid, 'SIGKILL');
      return real(...args);
    };
  }
}
