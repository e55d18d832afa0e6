import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';
import type { ChatFiles, Findings } from '../model/chat';
import { MEGABYTE } from '../model/limits';
import { pauseIfDue } from '../storage/pause';
import { checkChat } from './check-chat';
import { type Checked, workOn, type WorkQueue } from './work-queue';
import { loadThreads } from '../storage/on-demand';

export type Progress = (done: number, total: number) => void;

/** About what one thread reads in the time that another takes to start and warm up. */
const BYTES_PER_THREAD = 32 * MEGABYTE;
const MAX_THREADS = 8;

function bytesOf(chat: ChatFiles): number {
  return chat.files[0]?.size ?? 0;
}

interface CheckOptions {
  readonly progress?: Progress;
  /** Other work for this thread, to do while other threads are reading. */
  readonly meanwhile: () => Promise<void>;
}

/** Checks chats on this thread and, where there is enough to read, on others too. */
export async function checkAll(
  unsorted: readonly ChatFiles[],
  { progress, meanwhile }: CheckOptions,
): Promise<Map<ChatFiles, Findings>> {
  // The biggest go first, so that no thread is left with one at the end.
  const chats = unsorted.toSorted((a, b) => bytesOf(b) - bytesOf(a));
  const queue: WorkQueue = { chats, taken: new Int32Array(new SharedArrayBuffer(4)) };
  const bytes = chats.reduce((sum, chat) => sum + bytesOf(chat), 0);
  const threads = Math.min(os.availableParallelism(), MAX_THREADS, chats.length, Math.ceil(bytes / BYTES_PER_THREAD));
  const others = Array.from({ length: Math.max(threads - 1, 0) }, () => runWorker(queue));
  // Not at once: it would slow down the start of the other threads.
  let meanwhileAt = others.length > 0 ? chats.length / 4 : Infinity;
  const findings = new Map<number, Findings>();
  for (const [index, found] of workOn(queue)) {
    findings.set(index, found);
    progress?.(index + 1, chats.length);
    await pauseIfDue();
    if (index < meanwhileAt) continue;
    meanwhileAt = Infinity;
    await meanwhile();
  }
  for (const [index, found] of (await Promise.all(others)).flat()) findings.set(index, found);
  return new Map(chats.map((chat, index) => [chat, findings.get(index) ?? checkChat(chat)]));
}

/** A worker that fails returns nothing, and this thread then does its share: an update can remove the worker's file. */
function runWorker(queue: WorkQueue): Promise<Checked[]> {
  const worker = new (loadThreads().Worker)(path.join(__dirname, 'scan-worker.js'), { workerData: queue });
  return once(worker, 'message').then(
    ([checked]) => checked as Checked[],
    () => [],
  );
}
