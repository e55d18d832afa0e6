import { parentPort, workerData } from 'node:worker_threads';
import { workOn, type WorkQueue } from './work-queue';

parentPort?.postMessage([...workOn(workerData as WorkQueue)]);
