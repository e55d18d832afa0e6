import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { idOf, lines, numberedChats, push, turn } from '../../support/chats';
import { DAMAGED_FILES } from '../../support/damage';
import { listedIn } from '../../support/database';
import { promptsIn } from '../../support/editor-model';
import { readFiles, writeFiles } from '../../support/files';
import { Profile } from '../../support/profile';
import { DesktopApp } from '../support/desktop-app';
import { useEditors } from '../support/suite';

describe('Two windows, the helper and the command line at once', () => {
  const newEditor = useEditors({ since: 109 });

  it('lose nothing from chats that are being appended to', async () => {
    const editor = await newEditor({ settings: { 'chatRescue.offerRepair': false } });
    const cli = Object.assign(new Profile(), { userData: editor.userData });
    writeFiles(editor.chatFolder(), { ...numberedChats(3), ...DAMAGED_FILES['NUL padding'](idOf(4), ['Torn', 'two']) });
    const app = await DesktopApp.around(editor);

    // Each entry is written in two halves, so that readers catch it torn.
    const prompts = [];
    let rest = '';
    const writeHalf = () => {
      const entry = rest || lines(push(turn(`More ${prompts.push(`More ${prompts.length}`) - 1}`)));
      const half = rest || entry.slice(0, 150);
      for (const n of [1, 2, 3]) fs.appendFileSync(path.join(editor.chatFolder(), `${idOf(n)}.jsonl`), half);
      rest = entry.slice(half.length);
    };
    const writer = setInterval(writeHalf, 40);
    try {
      const windows = [await editor.open(), await editor.open()];
      const inWindow = async (window) => {
        await window.repair('Repair on quit');
        await window.notification('A helper is waiting').waitFor();
      };
      await Promise.all([
        ...windows.map(inWindow),
        cli.run(['backup']),
        cli.repair(['--when-closed']),
        cli.run(['search', 'more']),
        cli.run(['backup']),
      ]);
    } finally {
      clearInterval(writer);
      if (rest) writeHalf();
    }

    await app.quit();
    assert.deepEqual(Object.values(await listedIn(app.database)).sort(), ['Chat 1', 'Chat 2', 'Chat 3', 'Torn']);
    const expected = [1, 2, 3].map((n) => [`Chat ${n}`, ...prompts]);
    const promptsOnDisk = () => [1, 2, 3].map((n) => promptsIn(readFiles(editor.chatFolder()), idOf(n)));
    assert.deepEqual(promptsOnDisk(), expected);

    await cli.run(['backup']);
    await editor.crash();
    fs.rmSync(editor.chatFolder(), { recursive: true });
    for (const n of [1, 2, 3]) await cli.run(['restore', idOf(n), '--yes']);
    assert.deepEqual(promptsOnDisk(), expected);
  });
});
