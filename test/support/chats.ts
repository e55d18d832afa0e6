export const START = Date.UTC(2026, 5, 1);

export const idOf = (n) => `${String(n).padStart(8, '0')}-aaaa-4aaa-8aaa-aaaaaaaaaaaa`;

export function turn(prompt, at = START, more = {}) {
  const tag = Buffer.from(prompt).toString('hex').slice(-48);
  const range = { start: 0, endExclusive: prompt.length };
  const editorRange = { startLineNumber: 1, startColumn: 1, endLineNumber: 1, endColumn: prompt.length + 1 };
  return {
    requestId: `request_${tag}`,
    timestamp: at,
    responseId: `response_${tag}`,
    result: { timings: { totalElapsed: 12 } },
    modelState: { value: 1, completedAt: at + 20 },
    response: [{ value: `Answer to ${prompt}` }],
    message: { text: prompt, parts: [{ range, editorRange, text: prompt, kind: 'text' }] },
    variableData: { variables: [] },
    ...more,
  };
}

export function session(id, requests = [], more = {}) {
  const head = { version: 3, creationDate: START - 1000, initialLocation: 'panel', sessionId: id };
  return { ...head, requesterUsername: '', responderUsername: 'Assistant', ...more, requests };
}

export const first = (id, requests = [], more = {}) => ({ kind: 0, v: session(id, requests, more) });
export const set = (k, v) => ({ kind: 1, k, v });
export const push = (...v) => ({ kind: 2, k: ['requests'], v });
export const lines = (...entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/** A log with one turn for each prompt. */
export function chatLog(id, prompts, at = START) {
  return lines(first(id), ...prompts.map((prompt, n) => push(turn(prompt, at + n))));
}

/** Files by name for chats 1 to `amount`, each newer than the one before. */
export function numberedChats(amount, at = START) {
  const numbers = Array.from({ length: amount }, (_, n) => n + 1);
  return Object.fromEntries(numbers.map((n) => [`${idOf(n)}.jsonl`, chatLog(idOf(n), [`Chat ${n}`], at + n * 1000)]));
}

export function entry(id, title, more = {}) {
  return { sessionId: id, title, lastMessageDate: START, initialLocation: 'panel', isEmpty: false, ...more };
}

export function indexOf(...entries) {
  return JSON.stringify({ version: 1, entries: Object.fromEntries(entries.map((one) => [one.sessionId, one])) });
}
