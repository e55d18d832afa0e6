import fc from 'fast-check';
import { first, lines, push, session, set, START, turn } from './chats';

/** Seeded and quick by default. `npm run fuzz` sets FUZZ to run far more cases from a new seed, which a failure prints. */
export function runs(quick) {
  return process.env.FUZZ ? { numRuns: quick * Number(process.env.FUZZ) } : { numRuns: quick, seed: 20270102 };
}

const words = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 12 }),
  fc.constantFrom('{"kind":0,"v":{}}\n', '{"requestId":"x"', '\\"', '\0'),
);

/** Whole turns with distinct ids, each with how a log comes by it. */
export const someTurns = fc
  .array(
    fc.record({ prompt: words, answers: fc.array(words, { minLength: 1, maxLength: 3 }), isStreamed: fc.boolean() }),
    { minLength: 1, maxLength: 6 },
  )
  .map((turns) =>
    turns.map(({ prompt, answers, isStreamed }, n) => ({
      isStreamed,
      whole: turn(`${prompt} #${n}`, START + n, {
        response: answers.map((value) => ({ value })),
        result: { metadata: { n, answers } },
      }),
    })),
  );

/** The entries that VS Code appends for one turn. */
export function entriesFor({ whole, isStreamed }, index) {
  if (!isStreamed) return [push(whole)];
  const { result, ...early } = whole;
  return [
    push({ ...early, response: [{ value: '' }], modelState: { value: 0 } }),
    { kind: 2, k: ['requests', index, 'response'], v: whole.response, i: 0 },
    set(['requests', index, 'result'], result),
    set(['requests', index, 'modelState'], whole.modelState),
  ];
}

/** A chat in each form that a file takes, with the bytes that each turn spans. */
export const FORMS = {
  log(id, turns) {
    let text = lines(first(id));
    const spans = turns.map((one, n) => [
      Buffer.byteLength(text),
      Buffer.byteLength((text += lines(...entriesFor(one, n)))) - 1,
    ]);
    return { format: 'log', bytes: Buffer.from(text), spans };
  },
  compacted: (id, turns) =>
    withSpans(
      'log',
      lines(
        first(
          id,
          turns.map(({ whole }) => whole),
        ),
      ),
      turns,
      JSON.stringify,
    ),
  flat(id, turns) {
    const indented = (value) => JSON.stringify(value, undefined, 2);
    return withSpans(
      'flat',
      indented(
        session(
          id,
          turns.map(({ whole }) => whole),
        ),
      ),
      turns,
      (whole) => indented(whole).replaceAll('\n', '\n    '),
    );
  },
};

function withSpans(format, text, turns, textOf) {
  const bytes = Buffer.from(text);
  const spans = turns.map(({ whole }) => [
    bytes.indexOf(textOf(whole)),
    bytes.indexOf(textOf(whole)) + Buffer.byteLength(textOf(whole)),
  ]);
  return { format, bytes, spans };
}
