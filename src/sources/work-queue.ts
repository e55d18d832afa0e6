import type { ChatFiles, Findings } from '../model/chat';
import { checkChat } from './check-chat';

/** Chats to check, with a counter in shared memory from which every thread takes the next one. */
export interface WorkQueue {
  readonly chats: readonly ChatFiles[];
  readonly taken: Int32Array;
}

export type Checked = readonly [index: number, findings: Findings];

export function* workOn({ chats, taken }: WorkQueue): Generator<Checked> {
  for (;;) {
    const index = Atomics.add(taken, 0, 1);
    const chat = chats[index];
    if (!chat) return;
    yield [index, checkChat(chat)];
  }
}
