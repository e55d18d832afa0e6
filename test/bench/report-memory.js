const fs = require('node:fs');
const { isMainThread } = require('node:worker_threads');

// On Linux the peak that the system reports includes the parent's at the time of the fork, but this one does not.
const peak = () => /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];

if (isMainThread)
  process.on('exit', () =>
    fs.writeSync(3, process.platform === 'linux' ? peak() : String(process.resourceUsage().maxRSS)),
  );
