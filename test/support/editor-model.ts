import assert from 'node:assert/strict';

/** Reads a chat file the way VS Code does: with `JSON.parse`, and giving up at the first fault. */
export function loadAsEditor(bytes, format) {
  const text = bytes.toString();
  if (format === 'log') assert.ok(text.endsWith('\n'), 'the next append would join two lines');
  const chat =
    format === 'log'
      ? text
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line))
          .reduce(applyEntry, undefined)
      : JSON.parse(text);
  for (const request of chat.requests)
    assert.ok(typeof request.message === 'string' || request.message.parts.length > 0);
  assert.deepEqual([chat.initialLocation, typeof chat.responderUsername], ['panel', 'string']);
  return chat;
}

function applyEntry(state, { kind, k, v, i }) {
  if (kind === 0) return v;
  assert.ok([1, 2, 3].includes(kind));
  const [owner, key] = [k.slice(0, -1).reduce((node, step) => node[step], state), k.at(-1)];
  if (kind === 3) delete owner[key];
  else if (kind === 1) owner[key] = v;
  else owner[key] = [...(owner[key] ?? []).slice(0, i), ...(v ?? [])];
  return state;
}

/** The prompts that VS Code would show for a chat among these files. */
export function promptsIn(files, id) {
  const format = `${id}.jsonl` in files ? 'log' : 'flat';
  const chat = loadAsEditor(Buffer.from(files[`${id}.json${format === 'log' ? 'l' : ''}`], 'latin1'), format);
  return chat.requests.map(({ message }) => message.parts.map(({ text }) => text).join(''));
}
