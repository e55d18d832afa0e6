import { NotNowError } from '../model/errors';
import { assertSettled } from './database/state-database';
import type { EditorWatch } from './editor-watch';
import type { Guard } from './write-door';

const CHAT_MAY_BE_OPEN = 'It may be open in a pane. Close it first.';

/** For the command line and the helper, which cannot see panes and so change nothing while the editor runs. */
export function onceEditorHasQuit(editor: EditorWatch): Guard {
  return (target) => {
    editor.assertClosed();
    if (target.entries) assertSettled(target.path);
  };
}

/** For the extension, which may change the files of chats that no pane holds, and never a database. */
export function exceptOpenChats(openChatIds: readonly string[]): Guard {
  return ({ chatId }) => {
    if (chatId === undefined) throw new NotNowError('The editor’s database can be changed only after it has quit.');
    if (openChatIds.includes(chatId)) throw new NotNowError(CHAT_MAY_BE_OPEN);
  };
}
