import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import sinon from 'sinon';
import { EngineContext } from '../../src/extension/engine/context';
import { listingCalls } from '../../src/extension/engine/listing';
import { FolderWatcher } from '../../src/storage/folder-watcher';
import { scratchFolder, writeFiles } from '../support/files';
import { eventually } from '../support/wait';

describe('Watching folders', () => {
  afterEach(() => sinon.restore());

  it('includes that of a Copilot chat that has no events yet', async () => {
    const home = scratchFolder();
    sinon.stub(process, 'env').value({ COPILOT_HOME: home });
    const draft = path.join(home, 'session-state', 'draft');
    writeFiles(draft, { 'workspace.yaml': 'cwd: /projects/app\n' });
    const place = { userData: scratchFolder(), storeId: 'abc', inBrowser: true };
    const { watch } = await listingCalls(new EngineContext(place)).list();
    assert.ok(watch.includes(draft), watch.join('\n'));
  });

  it('is not woken by an extension host’s heartbeat, which would amount to polling', async () => {
    const folder = scratchFolder();
    const onChange = sinon.spy();
    const watcher = new FolderWatcher(onChange);
    watcher.watch([folder]);
    try {
      writeFiles(folder, { 'vscode.lock': '{}' });
      // Events come in order, so once this one is in, any for the lock are too.
      fs.mkdirSync(path.join(folder, 'chatSessions'));
      await eventually(() => assert.ok(onChange.called));
      assert.equal(onChange.callCount, 1);
    } finally {
      watcher.dispose();
    }
  });
});
