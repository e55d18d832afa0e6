const path = require('node:path');
const { Worker } = require('node:worker_threads');

/** Asks the extension's engine for a chat's first and last pages, as the reader does. */
async function readChat([userData, storeId, id]) {
  const { createBirpc } = await import('birpc');
  const workerData = { userData, storeId, window: {}, editorVersion: '1.114.0', inBrowser: false };
  const worker = new Worker(path.join(__dirname, '..', '..', 'dist', 'engine-worker.js'), { workerData });
  const engine = createBirpc(
    {},
    { post: (message) => worker.postMessage(message), on: (listener) => worker.on('message', listener) },
  );
  const ref = { source: 'vscode', workspaceId: storeId, id };
  const { length } = await engine.outline(ref);
  const pages = [await engine.turns(ref, 0, 4), await engine.turns(ref, length - 4, length)];
  process.exit(pages.flat().length === 8 ? 0 : 1);
}

void readChat(process.argv.slice(2));
