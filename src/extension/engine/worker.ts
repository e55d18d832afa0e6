import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Place } from '../place';
import { EngineContext } from './context';
import { listingCalls } from './listing';
import { paneCalls } from './panes';
import { pendingCalls } from './pending';
import { repairCalls } from './repairs';
import { undoCalls } from './undo';

const context = new EngineContext(workerData as Place);
const calls = {
  ...listingCalls(context),
  ...repairCalls(context),
  ...pendingCalls(context),
  ...undoCalls(context),
  ...paneCalls(context),
};

export type EngineCalls = typeof calls;

createBirpc(calls, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on('message', listener),
});
