import assert from 'node:assert/strict';
import fc from 'fast-check';
import { chatLog, entry, idOf, indexOf } from '../support/chats';
import { INDEX_KEY } from '../support/database';
import { promptsIn } from '../support/editor-model';
import { runHere } from '../support/in-process';
import { Profile } from '../support/profile';
import { FORMS, runs, someTurns } from '../support/properties';

const ENTRIES = [
  () => [],
  (id) => [entry(id, 'Mine')],
  (id) => [entry(id, null)],
  (id) => [entry(id, 'New Chat', { isEmpty: true })],
];
const someChat = fc.record({
  turns: someTurns,
  form: fc.constantFrom(...Object.values(FORMS)),
  cut: fc.option(fc.nat(), { freq: 2 }),
  entriesOf: fc.constantFrom(...ENTRIES),
  hasFile: fc.nat(5),
});

async function succeed(profile, args) {
  const { code, printed } = await runHere(profile, args);
  assert.equal(code, 0, printed);
}

describe('For any store', function () {
  this.timeout(0);

  it('a second repair changes nothing, and undo returns the original', async () => {
    const check = async (chats, flags) => {
      const files = chats.flatMap(({ turns, form, cut, hasFile }, n) => {
        const { bytes, format } = form(idOf(n), turns);
        return hasFile
          ? [
              [
                `${idOf(n)}.json${format === 'log' ? 'l' : ''}`,
                bytes.subarray(0, cut === null ? undefined : cut % bytes.length),
              ],
            ]
          : [];
      });
      const profile = new Profile();
      await profile.workspace(Object.fromEntries(files), {
        keys: { [INDEX_KEY]: indexOf(...chats.flatMap(({ entriesOf }, n) => entriesOf(idOf(n)))) },
      });
      const original = profile.editorFiles();
      await succeed(profile, ['--apply', ...flags]);
      const repaired = profile.editorFiles();
      await succeed(profile, ['--apply', ...flags]);
      assert.deepEqual(profile.editorFiles(), repaired);
      await succeed(profile, ['undo']);
      assert.deepEqual(profile.editorFiles(), original);
    };
    await fc.assert(
      fc.asyncProperty(
        fc.array(someChat, { maxLength: 5 }),
        fc.subarray(['--remove-orphans', '--remove-empty']),
        check,
      ),
      runs(40),
    );
  });

  it('a merge loses no turn, and a second merge changes nothing', async () => {
    const someVersion = fc.uniqueArray(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 1 });
    const check = async ([own, ...others]) => {
      const profile = new Profile();
      const log = (prompts) => ({ [`${idOf(1)}.jsonl`]: chatLog(idOf(1), prompts) });
      for (const [n, prompts] of others.entries()) await profile.workspace(log(prompts), { id: String(n).repeat(32) });
      const live = await profile.workspace(log(own));
      await succeed(profile, ['--merge', '--apply']);
      const merged = profile.editorFiles();
      const kept = Object.keys(await live.listed()).map((id) => promptsIn(live.files(), id).join(''));
      for (const prompts of [own, ...others])
        assert.ok(
          kept.some((chat) => new RegExp(prompts.join('.*')).test(chat)),
          `${prompts.join('')} is not in ${kept.join()}`,
        );
      await succeed(profile, ['--merge', '--apply']);
      assert.deepEqual(profile.editorFiles(), merged);
    };
    await fc.assert(fc.asyncProperty(fc.array(someVersion, { minLength: 2, maxLength: 4 }), check), runs(40));
  });
});
