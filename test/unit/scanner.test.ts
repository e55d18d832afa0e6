import assert from 'node:assert/strict';
import fc from 'fast-check';
import { memorySource } from '../../src/formats/json/byte-source';
import { END, JsonScanner } from '../../src/formats/json/scanner';
import { isValidJson, objectShape, serialize, TreeReader, valueOf } from '../../src/formats/json/tree';
import { MAX_NESTING } from '../../src/model/limits';
import { runs } from '../support/properties';

const SHAPE = { ...objectShape({ a: { items: {} } }), items: { items: {} } };
const windowSize = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constant(4096));
const jsonText = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom(0, 1, 6, '\t', '\r\n'))
  .map(([value, indent]) => JSON.stringify(value, undefined, indent));
const TOKENS = '{ } [ ] , : " \\ \\u \\u00e9 \\n 0 1 9 - + . e E true fals false null "a" é \0 \x1f \x7f'
  .split(' ')
  .concat(' ', '\n');

function scan(bytes, window, shape) {
  const scanner = new JsonScanner(memorySource(bytes), 0, bytes.length, window);
  const reader = new TreeReader(scanner);
  return isValidJson(() => reader.read(shape)) && scanner.peek() === END ? reader.root : undefined;
}

function agreesWithJsonParse(bytes, window) {
  let expected;
  try {
    expected = JSON.parse(bytes.toString());
  } catch {
    expected = undefined;
  }
  for (const shape of [undefined, SHAPE]) assert.deepEqual(valueOf(scan(bytes, window, shape)), expected);
}

describe('The JSON scanner', () => {
  it('reads any JSON as JSON.parse does, at any window size', () => {
    fc.assert(
      fc.property(jsonText, windowSize, (text, window) => agreesWithJsonParse(Buffer.from(text), window)),
      runs(1000),
    );
  });

  it('agrees with JSON.parse on JSON with one byte changed, added or removed', () => {
    const edits = fc.tuple(fc.nat(), fc.uint8Array({ maxLength: 1 }), fc.constantFrom(0, 1));
    const check = (text, [place, added, removed], window) => {
      const bytes = Buffer.from(text);
      const at = place % bytes.length;
      agreesWithJsonParse(Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]), window);
    };
    fc.assert(fc.property(jsonText, edits, windowSize, check), runs(3000));
  });

  it('agrees with JSON.parse on any run of tokens', () => {
    const soup = fc.array(fc.constantFrom(...TOKENS), { maxLength: 9 });
    fc.assert(
      fc.property(soup, windowSize, (tokens, window) => agreesWithJsonParse(Buffer.from(tokens.join('')), window)),
      runs(5000),
    );
  });

  it('writes a tree on one line with its numbers and escapes as they were', () => {
    const tree = scan(Buffer.from('{"a": [1.10, 1e400],\r\n  "b": {\n    "c": "\\u00e9\\n"\n  }}'), 8, SHAPE);
    assert.equal([...serialize(tree)].join(''), '{"a":[1.10,1e400],"b":{"c": "\\u00e9\\n"}}');
  });

  it('refuses nesting past the limit by name', () => {
    const nested = (depth) => Buffer.from(`${'['.repeat(depth)}0${']'.repeat(depth)}`);
    assert.ok(scan(nested(MAX_NESTING), 4096));
    assert.throws(() => scan(nested(MAX_NESTING + 1), 4096), /nested deeper than 2000/);
  });
});
