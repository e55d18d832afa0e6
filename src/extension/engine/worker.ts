import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Place } from '../place';
import { EngineContext } from './context';
import { copyCalls } from './copies';
import { listingCalls } from './listing';
import { paneCalls } from './panes';
import { pendingCalls } from './pending';
import { readingCalls } from './reading';
import { repairCalls } from './repairs';
import { undoCalls } from './undo';
import { workspaceCalls } from './workspaces';

const context = new EngineContext(workerData as Place);
const calls = {
  ...listingCalls(context),
  ...repairCalls(context),
  ...pendingCalls(context),
  ...undoCalls(context),
  ...paneCalls(context),
  ...readingCalls(context),
  ...copyCalls(context),
  ...workspaceCalls(context),
};

export type EngineCalls = typeof calls;

createBirpc(calls, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
});
