import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { START } from '../support/chats';
import { writeDatabase } from '../support/database';
import { readFiles, writeFiles } from '../support/files';
import { Profile } from '../support/profile';
import { historyItem, modelHistory, taskFiles, taskId, taskMessages } from '../support/roo-tasks';

const A = taskId(1);
const [MESSAGES, ITEM, MODEL] = ['ui_messages', 'history_item', 'api_conversation_history'].map(
  (name) => `${A}/${name}.json`,
);
const RESUME = { ts: START + 900, type: 'ask', ask: 'resume_task' };
const SAID = ['Fix it', 'Working on Fix it', 'Finished Fix it'];

describe('Roo’s tasks', () => {
  let profile;
  const read = (name) => JSON.parse(fs.readFileSync(path.join(profile.tasks, name), 'utf8'));
  const said = () =>
    read(MESSAGES)
      .filter(({ say }) => say && say !== 'api_req_started')
      .map(({ text }) => text);
  const remove = (name) => fs.rmSync(path.join(profile.tasks, name));
  beforeEach(() => {
    profile = new Profile();
    writeFiles(profile.tasks, {
      ...taskFiles(A, 'Fix it', '/projects/app'),
      ...taskFiles(taskId(2), 'Other', '/projects/app'),
    });
  });

  const whole = JSON.stringify(taskMessages('Fix it'));
  const LOSSES = {
    missing: () => remove(MESSAGES),
    wiped: () => writeFiles(profile.tasks, { [MESSAGES]: '[]' }),
    'overwritten by Roo': () => writeFiles(profile.tasks, { [MESSAGES]: JSON.stringify([RESUME]) }),
    'cut short': () => writeFiles(profile.tasks, { [MESSAGES]: whole.slice(0, -130) }),
    'zeroed in the middle': () => writeFiles(profile.tasks, { [MESSAGES]: Buffer.from(whole).fill(0, 90, 120) }),
    'zeroed across an answer': () =>
      writeFiles(profile.tasks, { [MESSAGES]: whole.replace('Working on', '\0'.repeat(10)) }),
    'saved with a byte-order mark': () => writeFiles(profile.tasks, { [MESSAGES]: `\ufeff${whole}` }),
    'left in a temporary file': () =>
      fs.renameSync(path.join(profile.tasks, MESSAGES), path.join(profile.tasks, A, '.ui_messages.json.new_1_a.tmp')),
  };
  for (const [how, lose] of Object.entries(LOSSES)) {
    it(`get back a message list that was ${how}, and undo returns the same bytes`, async () => {
      lose();
      const before = readFiles(profile.tasks);
      assert.equal((await profile.states())[A], 'damaged');
      await profile.repair();
      assert.deepEqual([said(), readFiles(profile.tasks)[MODEL]], [SAID, before[MODEL]]);
      await profile.run(['undo', '--yes']);
      assert.deepEqual(readFiles(profile.tasks), before);
    });
  }

  it('keep the links that a torn history item still holds', async () => {
    const links = { status: 'delegated', childIds: [taskId(2)] };
    const item = JSON.stringify(historyItem(A, 'Fix it', '/projects/app', { ...links, last: 'cut off' }));
    writeFiles(profile.tasks, { [ITEM]: item.slice(0, -5) });
    await profile.repair();
    const { status, childIds, task } = read(ITEM);
    assert.deepEqual({ status, childIds, task }, { ...links, task: 'Fix it' });
  });

  it('keep what was said after the list was wiped', async () => {
    const later = { ts: START + 950, type: 'say', say: 'user_feedback', text: 'And then?' };
    const asked = { role: 'user', ts: START + 960, content: '<user_message>\nAnd then?\n</user_message>' };
    writeFiles(profile.tasks, {
      [MESSAGES]: JSON.stringify([RESUME, later]),
      [MODEL]: JSON.stringify([...modelHistory('Fix it', '/projects/app'), asked]),
    });
    await profile.repair();
    assert.deepEqual(said(), [...SAID, 'And then?']);
  });

  it('get a missing history item back', async () => {
    remove(ITEM);
    assert.equal((await profile.states())[A], 'unlisted');
    await profile.repair();
    assert.deepEqual(read(ITEM), { ...historyItem(A, 'Fix it', '/projects/app'), cacheWrites: 0, cacheReads: 0 });
  });

  it('lose a placeholder title, in Roo’s index too, and keep their links', async () => {
    const placeholder = historyItem(A, 'Aufgabe #1 (Unvollständig)', '/projects/app', { childIds: ['c'] });
    writeFiles(profile.tasks, {
      [ITEM]: JSON.stringify(placeholder),
      '_index.json': JSON.stringify({ version: 1, entries: [placeholder] }),
    });
    await profile.repair();
    assert.deepEqual([read(ITEM).task, read(ITEM).childIds, read('_index.json').entries], ['Fix it', ['c'], []]);
  });

  it('are reported, and left alone, when the model’s history is torn', async () => {
    writeFiles(profile.tasks, { [MODEL]: '[{"role":"us' });
    const before = readFiles(profile.tasks);
    assert.match((await profile.repair()).out, /history that the model sees is cut off/);
    assert.deepEqual(readFiles(profile.tasks), before);
  });

  it('are not lost where an older Roo knows them from the editor’s global state', async () => {
    for (const id of [A, taskId(2)]) remove(`${id}/history_item.json`);
    await writeDatabase(path.join(profile.tasks, '..', '..', 'state.vscdb'), {
      'RooVeterinaryInc.roo-cline': JSON.stringify({ taskHistory: [{ id: A }] }),
    });
    assert.deepEqual(await profile.states(), { [A]: 'listed', [taskId(2)]: 'unlisted' });
  });

  it('are found under customStoragePath', async () => {
    const custom = path.join(profile.home, 'elsewhere');
    writeFiles(path.join(custom, 'tasks'), taskFiles(taskId(3), 'Custom', '/projects/app'));
    writeFiles(profile.userData, {
      'User/settings.json': `\ufeff{\r\n  // mine\r\n  "roo-cline.customStoragePath": ${JSON.stringify(custom)},\r\n}`,
    });
    assert.deepEqual(await profile.states(), { [taskId(3)]: 'listed' });
  });
});
