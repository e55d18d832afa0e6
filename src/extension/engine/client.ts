import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { Place } from '../place';
import type { EngineCalls } from './worker';

export type Engine = BirpcReturn<EngineCalls>;

/** The thread that does all reading and writing, so that the extension host's own thread never waits for a disk. */
export function connectEngine(place: Place): Engine {
  let worker: Worker | undefined;
  let receive: (message: unknown) => void;

  // It starts with the first call, and again after it has failed.
  const start = () =>
    new Worker(path.join(__dirname, 'engine-worker.js'), { workerData: place })
      .on('message', receive)
      .once('error', (error) => {
        worker = undefined;
        void engine.$rejectPendingCalls(({ reject }) => reject(error));
      });

  const engine: Engine = createBirpc<EngineCalls>(
    {},
    {
      post: (message) => (worker ??= start()).postMessage(message),
      on: (listener) => void (receive = listener),
      timeout: -1,
    },
  );
  return engine;
}
