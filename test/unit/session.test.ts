import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readEventLog } from '../../src/formats/copilot/events';
import { memorySource } from '../../src/formats/json/byte-source';
import { valueOf } from '../../src/formats/json/tree';
import { MESSAGE_START, messageOf, readObjects } from '../../src/formats/roo/messages';
import { taskTranscript } from '../../src/formats/roo/parts';
import { readTurn } from '../../src/formats/vscode/parts';
import { readSession, summarizeSession } from '../../src/formats/vscode/session';
import { writeSession } from '../../src/formats/vscode/write-session';
import { turnsOf } from '../../src/model/transcript';
import { chatLog, first, idOf, lines, push, session, set, START, turn } from '../support/chats';
import { loadAsEditor } from '../support/editor-model';
import { entriesFor, FORMS, runs, someTurns } from '../support/properties';
import { taskMessages } from '../support/roo-tasks';

const ID = idOf(1);
const read = (bytes, format = 'log') => readSession(memorySource(Buffer.from(bytes)), format);
const summary = (text, format) => summarizeSession(read(text, format), 0);
const form = fc.constantFrom(...Object.values(FORMS));

/** The turns that VS Code finds in the healed file, which must itself be sound. */
function healedTurns(bytes, format) {
  const healed = Buffer.concat(
    [...writeSession(read(bytes, format), format, { id: ID, created: START })].map((chunk) => Buffer.from(chunk)),
  );
  assert.deepEqual([...read(healed, format).damage], []);
  return loadAsEditor(healed, format).requests;
}

function assertHasTurns(found, turns, isExpected) {
  const expected = turns.filter((_, n) => isExpected(n)).map(({ whole }) => whole);
  const ids = new Set(expected.map(({ requestId }) => requestId));
  assert.deepEqual(
    found.filter(({ requestId }) => ids.has(requestId)),
    expected,
  );
}

describe('Reading a VS Code chat', () => {
  it('finds no damage in a sound file of any form, and the turns that VS Code finds', () => {
    const check = (turns, makeFile) => {
      const { bytes, format } = makeFile(ID, turns);
      const found = read(bytes, format);
      assert.deepEqual([[...found.damage], found.turns.map(valueOf)], [[], loadAsEditor(bytes, format).requests]);
    };
    fc.assert(fc.property(someTurns, form, check), runs(200));
  });

  it('gives back every whole turn, with all its fields, from a file cut at any byte', () => {
    const check = (turns, makeFile, place) => {
      const { bytes, format, spans } = makeFile(ID, turns);
      const cut = place % bytes.length;
      assertHasTurns(healedTurns(bytes.subarray(0, cut), format), turns, (n) => spans[n][1] <= cut);
    };
    fc.assert(fc.property(someTurns, form, fc.nat(), check), runs(600));
  });

  it('gives back every turn on both sides of bytes that were zeroed', () => {
    const check = (turns, makeFile, place, length) => {
      const { bytes, format, spans } = makeFile(ID, turns);
      const from = place % bytes.length;
      const to = Math.min(from + length, bytes.length);
      assertHasTurns(
        healedTurns(bytes.fill(0, from, to), format),
        turns,
        (n) => spans[n][1] <= from || spans[n][0] >= to,
      );
    };
    fc.assert(fc.property(someTurns, form, fc.nat(), fc.integer({ min: 1, max: 1500 }), check), runs(600));
  });

  it('puts no answer under another turn’s prompt, however many stretches were zeroed', () => {
    const stretches = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 900 })), { minLength: 2, maxLength: 4 });
    const check = (turns, zeroed) => {
      const { bytes } = FORMS.log(ID, turns);
      for (const [place, length] of zeroed)
        bytes.fill(0, place % bytes.length, Math.min((place % bytes.length) + length, bytes.length));
      for (const { requestId, result } of healedTurns(bytes, 'log').filter((one) => one.result))
        assert.deepEqual(result, turns.find(({ whole }) => whole.requestId === requestId).whole.result);
    };
    fc.assert(fc.property(someTurns, stretches, check), runs(1500));
  });

  it('keeps the title and the date on either side of a tear', () => {
    const { requests, ...head } = session(ID, [turn('one'), turn('two'), turn('three')], { customTitle: 'Mine' });
    for (const [state, tornAt] of [
      [{ requests, ...head }, '"Answer to two"'],
      [{ ...head, requests }, '"version"'],
    ]) {
      for (const [text, format] of [
        [JSON.stringify(state, undefined, 2), 'flat'],
        [lines({ kind: 0, v: state }), 'log'],
      ]) {
        const { title, entryFacts } = summary(text.replace(tornAt, '\0\0\0'), format);
        assert.deepEqual([title, entryFacts.created], ['Mine', head.creationDate]);
      }
    }
  });

  it('gives back every other turn of a log in which one line was torn and then appended to', () => {
    const check = (turns, place, keepsLineEnd) => {
      const { bytes, spans } = FORMS.log(ID, turns);
      const from = place % (bytes.length - 1);
      const lineEnd = bytes.indexOf('\n', from);
      const torn = Buffer.concat([bytes.subarray(0, from), bytes.subarray(lineEnd + (keepsLineEnd ? 0 : 1))]);
      assertHasTurns(healedTurns(torn, 'log'), turns, (n) => spans[n][1] <= from || spans[n][0] > lineEnd);
    };
    fc.assert(fc.property(someTurns, fc.nat(), fc.boolean(), check), runs(600));
  });

  it('keeps later answers, and puts none on the wrong turn, when any one line is missing', () => {
    const turns = [false, true, true].map((isStreamed, n) => ({ isStreamed, whole: turn(`Turn ${n}`) }));
    const entries = turns.flatMap((one, n) => entriesFor(one, n).map((entry) => ({ entry, n })));
    for (const lost of entries) {
      const text = lines(first(ID), ...entries.filter((one) => one !== lost).map(({ entry }) => entry));
      assertHasTurns(healedTurns(text, 'log'), turns, (n) => n !== lost.n);
    }
  });

  it('keeps one of a turn that was written again after its first write failed', () => {
    const [one, two] = [turn('one'), turn('two')];
    const text =
      lines(first(ID), push(one)) + lines(push(two)).slice(0, 120) + lines(push(two), set(['requests', 1, 'vote'], 1));
    assert.deepEqual(healedTurns(text, 'log'), [one, { ...two, vote: 1 }]);
  });

  it('keeps the turns that a torn entry was about to write again', () => {
    const turns = ['one', 'two', 'three'].map((prompt) => turn(prompt));
    const rewriting = lines({ ...push(...turns), i: 0 });
    assert.deepEqual(healedTurns(lines(first(ID, turns)) + rewriting.slice(0, rewriting.length / 2), 'log'), turns);
  });

  it('mends each field on whose type VS Code would throw, and keeps the answer', () => {
    const sound = turn('one');
    const [part] = sound.message.parts;
    for (const wrong of [
      { response: sound.response[0] },
      { contentReferences: 1 },
      { followups: 'x' },
      { agent: 'x' },
      { variableData: { variables: ['x'] } },
      { message: { text: 'one', parts: [{ ...part, range: { start: 2, endExclusive: 1 } }] } },
      { usedContext: { documents: [{ uri: { $mid: 1 }, version: 1, ranges: [1] }] } },
    ]) {
      const text = lines(first(ID, [{ ...sound, ...wrong }]));
      assert.equal(summary(text).damage.length, 1, JSON.stringify(wrong));
      assert.deepEqual(healedTurns(text, 'log'), [sound]);
    }
  });

  it('keeps the answer to a prompt that is lost', () => {
    const [healed] = healedTurns(lines(first(ID, [turn('one', START, { message: undefined })])), 'log');
    assert.deepEqual([healed.message.text, healed.response], ['(This prompt was lost.)', [{ value: 'Answer to one' }]]);
  });

  it('follows undone turns, removed titles and a state that is replaced in mid-file', () => {
    const text =
      chatLog(ID, ['old']) +
      lines(
        first(ID, [turn('a'), turn('b')], { customTitle: 'Mine' }),
        { kind: 3, k: ['customTitle'] },
        { ...push(turn('c')), i: 0 },
      );
    assert.deepEqual([summary(text).title, summary(text).turns, summary(text).damage], ['c', 1, []]);
  });

  it('reads the oldest files, whose prompts and answers are plain strings', () => {
    const text = JSON.stringify(
      session(ID, [{ message: 'Hello', response: 'Hi' }], { version: 2, computedTitle: 'Greeting' }),
    );
    assert.deepEqual([summary(text, 'flat').title, summary(text, 'flat').damage], ['Greeting', []]);
    assert.deepEqual(readTurn(read(text, 'flat').turns[0]).parts, [{ kind: 'markdown', text: 'Hi' }]);
  });

  it('leaves a file from a later editor, or in UTF-16, to a message that names the cause', () => {
    assert.deepEqual(summary(lines(first(ID, [turn('a')], { version: 4 }), { kind: 7 })).damage, ['later-format']);
    assert.deepEqual(summary(Buffer.from(`\ufeff${chatLog(ID, ['a'])}`, 'utf16le')).damage, ['not-utf8']);
  });

  it('does not make room for an index that no real log would hold', () => {
    assert.deepEqual(healedTurns(lines(first(ID), { ...push(turn('a')), i: 4e9 }, set(['requests', 3e9], {})), 'log'), [
      turn('a'),
    ]);
  });
});

describe('Reading Copilot’s events', () => {
  it('takes what the editor sent as a prompt, and not what was injected', () => {
    const sent = [{ source: 'automation-1', clientTurnId: 't' }, { source: 'skill' }, { source: 'User' }, {}];
    const text = lines(...sent.map((data, n) => ({ type: 'user.message', data: { ...data, content: `${n}` } })));
    const prompts = Array.from(turnsOf(readEventLog(memorySource(Buffer.from(text)))), ({ prompt }) => prompt);
    assert.deepEqual(prompts, ['0', '2', '3']);
  });
});

describe('Every parser', () => {
  const event = (type, data) => ({ type, data, timestamp: '2026-01-01T00:00:00Z' });
  const samples = [
    chatLog(ID, ['one', 'two']),
    JSON.stringify(
      session(ID, [
        turn('one', START, {
          response: [
            { kind: 'textEditGroup', edits: [[{ text: 'x' }]] },
            { kind: 'thinking', value: 'y' },
          ],
        }),
      ]),
    ),
    JSON.stringify(taskMessages('one')),
    lines(
      event('user.message', { content: 'a' }),
      event('assistant.message', { content: 'b', toolRequests: [{ name: 'c' }] }),
      event('tool.execution_complete', {}),
    ),
  ];
  const parsers = [
    (bytes) => healedTurns(bytes, 'log'),
    (bytes) => read(bytes, 'flat').turns.map((one) => readTurn(one)),
    (bytes) => [...turnsOf(taskTranscript(readObjects(memorySource(bytes), MESSAGE_START).objects.map(messageOf)))],
    (bytes) => [...turnsOf(readEventLog(memorySource(bytes)))],
  ];

  it('gives a list of turns, and never throws, whatever value stands in place of any other', () => {
    const check = (sample, place, value) => {
      const values = [...sample.matchAll(/(?<=[:[])(?:"(?:[^"\\]|\\.)*"|[\d.]+|\[[^[\]]*\]|\{[^{}]*\})/g)];
      const { index, 0: old } = values[place % values.length];
      const bytes = Buffer.from(sample.slice(0, index) + JSON.stringify(value) + sample.slice(index + old.length));
      for (const parse of parsers) assert.ok(Array.isArray(parse(bytes)));
    };
    fc.assert(fc.property(fc.constantFrom(...samples), fc.nat(), fc.jsonValue({ maxDepth: 2 }), check), runs(1000));
  });
});
