import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { nodeSqlite } from '../../src/storage/database/node-sqlite';
import { idOf, numberedChats } from '../support/chats';
import { writeFiles } from '../support/files';
import { OTHER_KEYS, Profile } from '../support/profile';

/** Dies in the middle of a transaction that is too large for SQLite to hold back. */
function crashWhileWriting(file, mode) {
  const database = new (require('node:sqlite').DatabaseSync)(file);
  database.exec(`PRAGMA journal_mode = ${mode}; INSERT INTO ItemTable VALUES ('committed', 'yes');
    PRAGMA cache_size = 1; BEGIN; UPDATE ItemTable SET value = 'half done';
    INSERT INTO ItemTable VALUES ('large', zeroblob(2000000))`);
  process.kill(process.pid, 'SIGKILL');
}

describe('A database with an unfinished transaction', () => {
  for (const [mode, ending] of Object.entries({ delete: 'journal', wal: 'wal' })) {
    it(`in a ${ending} file is left alone by a Node without SQLite`, async () => {
      const profile = new Profile();
      const workspace = await profile.workspace(numberedChats(1));
      writeFiles(workspace.root, { [`state.vscdb-${ending}`]: 'not empty' });
      const before = profile.editorFiles();
      const { err } = await profile.repair([], { code: 3, node: nodeSqlite() ? ['--no-experimental-sqlite'] : [] });
      assert.match(err, /unfinished transaction/);
      assert.deepEqual(profile.editorFiles(), before);
    });

    it(`in a ${ending} file is settled and repaired by a Node with SQLite`, async function () {
      if (!nodeSqlite()) this.skip();
      const profile = new Profile();
      const workspace = await profile.workspace(numberedChats(1));
      const script = `(${String(crashWhileWriting)})(...process.argv.slice(1))`;
      assert.equal(spawnSync(process.execPath, ['-e', script, workspace.database, mode]).signal, 'SIGKILL');
      await profile.repair();
      const { committed, draft, large } = await workspace.keys();
      assert.deepEqual([committed, draft, large], ['yes', OTHER_KEYS.draft, undefined]);
      assert.deepEqual(await workspace.listed(), { [idOf(1)]: 'Chat 1' });
    });
  }
});
