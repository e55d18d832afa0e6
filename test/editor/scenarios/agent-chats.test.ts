import path from 'node:path';
import { idOf, lines } from '../../support/chats';
import { writeFiles } from '../../support/files';
import { useEditors } from '../support/suite';

describe('Copilot’s agent chats', () => {
  const newEditor = useEditors();

  it('are listed, and read where the editor does not open them', async () => {
    const editor = await newEditor();
    writeFiles(path.join(editor.root, '.copilot', 'session-state', idOf(1)), {
      'workspace.yaml': `cwd: ${editor.project}\n`,
      'events.jsonl': lines(
        { type: 'user.message', data: { content: 'Tidy up' } },
        { type: 'assistant.message', data: { content: 'All tidy' } },
      ),
    });
    const window = await editor.open();
    await window.showTree();
    await window.expectRow('Tidy up', 'listed, Copilot agent');
    await window.reopen('Tidy up');
    await window.answer('did not open “Tidy up”', 'Read it here');
    await window.expectInWebview('All tidy');
  });
});
