import { chatLog, first, lines, push, session, set, START, turn } from './chats';

/** Each kind of damage, as a function from a chat's id and its two prompts to files from which both turns can be saved. */
export const DAMAGED_FILES = {
  'a torn last line': (id, prompts) =>
    log(id, `${chatLog(id, prompts)}{"kind":2,"k":["requests"],"v":[{"requestId":"requ`),
  'a torn line with another after it': (id, [one, two]) =>
    log(id, `${chatLog(id, [one])}{"kind":1,"k":["inputState"],"v":{"inp${lines(push(turn(two)))}`),
  'NUL padding': (id, prompts) => log(id, chatLog(id, prompts) + '\0'.repeat(5000)),
  'a byte-order mark': (id, prompts) => log(id, `\ufeff${chatLog(id, prompts)}`),
  'no first line': (id, prompts) => log(id, lines(...prompts.map((prompt) => push(turn(prompt))))),
  'a path that does not exist': (id, prompts) =>
    log(id, chatLog(id, prompts) + lines(set(['requests', 9, 'result'], {}))),
  'an entry of an unknown kind': (id, prompts) => log(id, chatLog(id, prompts) + lines({ kind: 9, k: ['x'] })),
  'no final newline': (id, prompts) => log(id, chatLog(id, prompts).trimEnd()),
  'a line of white space': (id, prompts) => log(id, `${chatLog(id, prompts)}\r\n`),
  'a request without parts': (id, [one, two]) =>
    log(id, lines(first(id, [turn(one), turn(two, START, { message: { text: two } })]))),
  'empty parts': (id, [one, two]) =>
    log(id, lines(first(id, [turn(one), turn(two, START, { message: { text: two, parts: [] } })]))),
  'a hole in the requests': (id, [one, two]) => log(id, chatLog(id, [one]) + lines({ ...push(turn(two)), i: 3 })),
  'an empty log over a flat twin': (id, prompts) => ({ ...log(id, ''), ...flat(id, prompts, (text) => text) }),
  'another location': (id, prompts) => log(id, lines(first(id, turns(prompts), { initialLocation: 'editor' }))),
  'an invalid used context': (id, [one, two]) =>
    log(id, lines(first(id, [turn(one), turn(two, START, { usedContext: { documents: 1 } })]))),
  'no responder': (id, prompts) => log(id, lines(first(id, turns(prompts), { responderUsername: undefined }))),
  'a compacted log cut short': (id, prompts) => log(id, lines(first(id, turns([...prompts, 'cut']))).slice(0, -80)),
  'a flat file cut short': (id, prompts) => flat(id, [...prompts, 'cut'], (text) => text.slice(0, -200)),
};

const turns = (prompts) => prompts.map((prompt) => turn(prompt));
const log = (id, text) => ({ [`${id}.jsonl`]: text });
const flat = (id, prompts, edit) => ({
  [`${id}.json`]: edit(JSON.stringify(session(id, turns(prompts)), undefined, 2)),
});
