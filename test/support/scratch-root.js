const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');

let root;

/** Killed browsers and mocha's workers leave files behind, so a run keeps all that it writes in one folder. */
exports.mochaGlobalSetup = () => {
  root = fs.mkdtempSync(path.join(os.tmpdir(), 'rescue-'));
  Object.assign(process.env, { TMPDIR: root, TEMP: root });
};

exports.mochaGlobalTeardown = () => fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
