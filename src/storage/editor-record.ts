import * as v from 'valibot';
import { ownPath, recordFormat } from './own-data';

/** What only the extension can know about the editor, kept for the helper and the command line. */
const editorRecord = recordFormat(1, v.object({ editorVersion: v.string(), inBrowser: v.boolean() }));
const closingRecord = recordFormat(1, v.object({ pid: v.number(), at: v.number() }));

export type EditorRecord = NonNullable<ReturnType<typeof editorRecord.read>>;

/** Longer than any shutdown, and short enough that the process id is not used again. */
const CLOSING_MS = 60_000;

export function readEditorRecord(userData: string): EditorRecord | undefined {
  return editorRecord.read(ownPath(userData, 'editor.json'));
}

export function recordEditor(userData: string, record: EditorRecord): void {
  const known = readEditorRecord(userData);
  if (known?.editorVersion === record.editorVersion && known.inBrowser === record.inBrowser) return;
  editorRecord.write(ownPath(userData, 'editor.json'), record);
}

/** The app removes its lock before its last write, so a closing window leaves the app's process id behind. */
export function recordClosing(userData: string, pid: number): void {
  closingRecord.write(ownPath(userData, 'closing.json'), { pid, at: Date.now() });
}

export function recentlyClosingPid(userData: string): number | undefined {
  const closing = closingRecord.read(ownPath(userData, 'closing.json'));
  return closing && Date.now() - closing.at < CLOSING_MS ? closing.pid : undefined;
}
