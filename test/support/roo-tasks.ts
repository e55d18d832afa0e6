import { START } from './chats';

export const taskId = (n) => `${String(n).padStart(8, '0')}-bbbb-7bbb-8bbb-bbbbbbbbbbbb`;

export function taskMessages(prompt, at = START) {
  return [
    { ts: at, type: 'say', say: 'text', text: prompt },
    {
      ts: at + 10,
      type: 'say',
      say: 'api_req_started',
      text: JSON.stringify({ tokensIn: 100, tokensOut: 7, cost: 0.5 }),
    },
    { ts: at + 20, type: 'say', say: 'text', text: `Working on ${prompt}`, partial: false },
    { ts: at + 30, type: 'say', say: 'completion_result', text: `Finished ${prompt}` },
    { ts: at + 40, type: 'ask', ask: 'completion_result', text: '' },
  ];
}

export function modelHistory(prompt, workspace, at = START) {
  const details = `<environment_details>\n<slug>code</slug>\n# Current Workspace Directory (${workspace}) Files\nnotes.txt\n</environment_details>`;
  const completion = {
    type: 'tool_use',
    id: 'call_1',
    name: 'attempt_completion',
    input: { result: `Finished ${prompt}` },
  };
  return [
    {
      role: 'user',
      ts: at + 15,
      content: [
        { type: 'text', text: `<user_message>\n${prompt}\n</user_message>` },
        { type: 'text', text: details },
      ],
    },
    { role: 'assistant', ts: at + 45, content: [{ type: 'text', text: `Working on ${prompt}` }, completion] },
  ];
}

export function historyItem(id, prompt, workspace, more = {}) {
  return {
    id,
    number: 1,
    ts: START + 40,
    task: prompt,
    tokensIn: 100,
    tokensOut: 7,
    totalCost: 0.5,
    workspace,
    mode: 'code',
    ...more,
  };
}

/** The files of a finished task, by name from Roo's `tasks` folder. */
export function taskFiles(id, prompt, workspace, more = {}) {
  return {
    [`${id}/ui_messages.json`]: JSON.stringify(taskMessages(prompt)),
    [`${id}/api_conversation_history.json`]: JSON.stringify(modelHistory(prompt, workspace)),
    [`${id}/history_item.json`]: JSON.stringify(historyItem(id, prompt, workspace, more)),
  };
}
