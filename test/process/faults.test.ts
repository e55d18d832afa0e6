import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import sinon from 'sinon';
import { defaultIntent } from '../../src/model/plan';
import { writePendingFix } from '../../src/repair/pending/records';
import { PaneRecord } from '../../src/storage/pane-records';
import { chatLog, entry, idOf, indexOf, numberedChats } from '../support/chats';
import { DAMAGED_FILES } from '../support/damage';
import { INDEX_KEY } from '../support/database';
import { readFiles, writeFiles } from '../support/files';
import { runHere } from '../support/in-process';
import { isStep, STEPS } from '../support/kill-at-step';
import { Profile } from '../support/profile';
import { taskFiles, taskId } from '../support/roo-tasks';

const [A, B] = [1, 2].map(idOf);
const ID = 'a'.repeat(32);
const PLACE = { id: ID, uri: 'file:///gone/app' };
const torn = DAMAGED_FILES['a torn last line'](B, ['one', 'two']);
const RENAMED = { [INDEX_KEY]: indexOf(entry(A, 'Mine')) };

/** Each write path: what is there before it, and the command that takes it. */
const PATHS = {
  'a repair with healing': {
    args: ['--apply'],
    async setUp(profile) {
      const { root } = await profile.workspace(torn, PLACE);
      const entries = [{ resource: 'file:///gone/a.txt', state: 0, currentHash: 'abc' }];
      writeFiles(root, { [`chatEditingSessions/${B}/state.json`]: JSON.stringify({ recentSnapshot: { entries } }) });
    },
  },
  'a merge': {
    args: [ID, '--adopt', 'bbbb', '--apply'],
    async setUp(profile) {
      await profile.workspace(
        { ...numberedChats(1), [`${A}.resources/a`]: 'side' },
        { id: 'b'.repeat(32), uri: 'file:///gone/old', keys: RENAMED },
      );
      await profile.workspace({}, PLACE);
    },
  },
  'a repair of a Roo task': {
    args: ['--apply'],
    setUp: (profile) =>
      writeFiles(profile.tasks, {
        ...taskFiles(taskId(1), 'Task', '/a'),
        [`${taskId(1)}/ui_messages.json`]: '[]',
        [`${taskId(1)}/history_item.json`]: '',
      }),
  },
  'a restore': {
    args: ['restore', A],
    async setUp(profile) {
      const { chats } = await profile.workspace(numberedChats(1), { ...PLACE, keys: RENAMED });
      await runHere(profile, ['backup']);
      fs.rmSync(chats, { recursive: true });
      await profile.workspace({}, PLACE);
    },
  },
  'an undo': {
    args: ['undo'],
    async setUp(profile) {
      await profile.workspace(torn, PLACE);
      await runHere(profile, ['--apply']);
    },
  },
  'a pending fix': {
    args: ['--apply'],
    async setUp(profile) {
      await profile.workspace(numberedChats(1), PLACE);
      writePendingFix(profile.userData, {
        storeId: ID,
        task: { type: 'repair', spares: [], intent: { ...defaultIntent(ID), renames: [{ id: A, title: 'Mine' }] } },
      });
    },
  },
  'a safety copy': {
    args: ['backup'],
    async setUp(profile) {
      const { chats } = await profile.workspace({ [`${A}.jsonl`]: chatLog(A, ['one']) }, PLACE);
      await runHere(profile, ['backup']);
      writeFiles(chats, { [`${A}.jsonl`]: chatLog(A, ['one', 'two']) });
    },
    /** What the copy would give back. */
    async observe(original) {
      const profile = cloneOf(original);
      const chats = path.join(profile.userData, 'User', 'workspaceStorage', ID, 'chatSessions');
      fs.rmSync(chats, { recursive: true });
      await runHere(profile, ['restore', A]);
      return readFiles(chats);
    },
  },
};

const FAULTS = {
  'a full disk': { code: 'ENOSPC', lasts: (name) => !['rmSync', 'unlinkSync'].includes(name) },
  'no permission': { code: 'EACCES', lasts: () => false },
  'a busy file': { code: 'EBUSY', lasts: (name) => name === 'renameSync' },
};

function cloneOf(template) {
  const profile = new Profile();
  fs.cpSync(template.userData, profile.userData, { recursive: true, preserveTimestamps: true });
  return profile;
}

/** Fails the nth step, and those after it for which the fault lasts. Says whether there were that many steps. */
async function withFault(at, { code, lasts }, work) {
  let steps = 0;
  sinon.stub(Atomics, 'wait');
  for (const name of STEPS) {
    const real = fs[name];
    sinon.replace(fs, name, (...args) => {
      const step = isStep(name, args) && ++steps;
      if (step === at || (step > at && lasts(name))) throw Object.assign(new Error(`${code}: injected`), { code });
      return real(...args);
    });
  }
  try {
    return { result: await work(), struck: steps >= at };
  } finally {
    sinon.restore();
  }
}

const withoutTemporary = (files) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => !name.endsWith('.tmp')));

for (const [name, { args, setUp, observe = (profile) => profile.editorFiles() }] of Object.entries(PATHS)) {
  describe(`A fault at each step of ${name}`, function () {
    this.timeout(240_000);
    let template, oldFiles, newFiles;
    before(async () => {
      template = new Profile();
      await setUp(template);
      const clean = cloneOf(template);
      oldFiles = await observe(clean);
      assert.equal((await runHere(clean, args)).code, 0);
      newFiles = await observe(clean);
      assert.notDeepEqual(newFiles, oldFiles);
    });

    async function assertRecovers(profile, step) {
      const files = withoutTemporary(await observe(profile));
      for (const file of Object.keys({ ...oldFiles, ...newFiles, ...files })) {
        assert.ok(
          files[file] === oldFiles[file] || files[file] === newFiles[file],
          `step ${step} left ${file} neither old nor new`,
        );
      }
      const { code, printed } = await runHere(profile, args);
      assert.deepEqual(
        [code, withoutTemporary(await observe(profile))],
        [0, newFiles],
        `the run after step ${step} did not finish the job: ${printed}`,
      );
    }

    for (const [kind, fault] of Object.entries(FAULTS)) {
      it(`${kind}: each file is old or new, the cause is named, and the next run finishes`, async () => {
        for (let step = 1; ; step++) {
          const profile = cloneOf(template);
          const { result, struck } = await withFault(step, fault, () => runHere(profile, args));
          if (!struck) return assert.ok(step > 10);
          if (result.code === 0)
            assert.deepEqual(
              withoutTemporary(await observe(profile)),
              newFiles,
              `step ${step} claimed success: ${result.printed}`,
            );
          else assert.match(result.printed, new RegExp(fault.code), `step ${step}`);
          // The process that met the fault has ended by the next run, which frees what it still held.
          fs.rmSync(profile.ownPath('locks'), { recursive: true, force: true });
          await assertRecovers(profile, step);
        }
      });
    }

    it('replaces no file that it holds open, which Windows would refuse', async function () {
      if (process.platform !== 'linux') this.skip();
      const rename = fs.renameSync;
      const openFiles = () =>
        fs
          .readdirSync('/proc/self/fd')
          .map((descriptor) => `/proc/self/fd/${descriptor}`)
          .filter(fs.existsSync)
          .map((link) => fs.readlinkSync(link));
      sinon.replace(fs, 'renameSync', (from, to) =>
        openFiles().includes(to) ? assert.fail(`${to} is open`) : rename(from, to),
      );
      const { code, printed } = await runHere(cloneOf(template), args).finally(() => sinon.restore());
      assert.equal(code, 0, printed);
    });

    it('a kill: each file is old or new, and the next run finishes', async () => {
      for (let step = 1; ; step++) {
        const profile = cloneOf(template);
        const node = ['--require', require.resolve('../support/kill-at-step')];
        const { code, err } = await profile.run([...args, '--yes'], {
          node,
          env: { KILL_AT_STEP: String(step) },
          code: null,
        });
        if (code === 0) return assert.ok(step > 10);
        assert.equal(err, '');
        await assertRecovers(profile, step);
      }
    });
  });
}

describe('A fault at each step of recording panes', () => {
  it('leaves the old record or the new one', async () => {
    const identity = { key: 'k', slot: 's', appPid: 1 };
    const state = (chatId) => ({ closed: true, waiting: [], panes: [{ source: 'roo', chatId, recency: 0 }] });
    const seen = new Set();
    for (const fault of Object.values(FAULTS)) {
      for (let step = 1, struck = true; struck; step++) {
        const { userData } = new Profile();
        const record = new PaneRecord(userData, identity);
        record.save(state('old'));
        ({ struck } = await withFault(step, fault, () =>
          Promise.resolve()
            .then(() => record.save(state('new')))
            .catch((error) => assert.equal(error.code, fault.code)),
        ));
        seen.add((await new PaneRecord(userData, identity).inherit()).panes[0].chatId);
      }
    }
    assert.deepEqual(seen, new Set(['old', 'new']));
  });
});
