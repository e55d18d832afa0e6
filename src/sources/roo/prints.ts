import { valueOf } from '../../formats/json/tree';
import { isResumePrompt, textOf } from '../../formats/roo/messages';
import type { Prints, TurnPrint } from '../../model/turn-print';
import type { Task } from './task';

/** Roo removes these from the end of a task when it opens it. */
const PRUNED_KINDS = ['say:reasoning', 'say:api_req_started'];
/** The text of any other kind can be rewritten while it streams. */
const GROWING_KINDS = ['say:text', 'say:user_feedback', 'say:completion_result'];

export function messagePrints({ messages }: Task): TurnPrint[] {
  return messages
    .filter((message) => !isResumePrompt(message) && !PRUNED_KINDS.includes(message.kind))
    .map((message) => ({
      key: String(message.ts),
      prompt: '',
      answer: GROWING_KINDS.includes(message.kind) ? textOf(message) : '',
      actions: 0,
    }));
}

/** Of the model's history only its own messages count, since Roo writes the user's last one anew on resuming. */
export function taskPrints(task: Task): Prints {
  const answers = task.modelHistory.filter((entry) => valueOf(entry.get('role')) === 'assistant');
  const modelPrints = answers.map((_, n) => ({ key: `model ${n}`, prompt: '', answer: '', actions: 0 }));
  return { turns: [...messagePrints(task), ...modelPrints], undone: new Set() };
}
