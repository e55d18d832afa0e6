import fs from 'node:fs';
import path from 'node:path';
import { editEntries, INDEX_KEY } from '../formats/vscode/index-text';
import { vscodeStore } from '../sources/vscode/stores';
import { setItems, withDatabase } from '../storage/database/sqlite';

const FIXTURE = path.join('test', 'fixtures', 'vscode', '1.114.0');

/** A workspace of chats that VS Code wrote, in which the index has lost all but one and another is torn. */
export async function writeSample(userData: string): Promise<void> {
  const { folder, database = '' } = vscodeStore(userData, '5a'.repeat(16));
  fs.cpSync(path.join(FIXTURE, 'chatSessions'), folder, { recursive: true });
  fs.writeFileSync(path.join(folder, '..', 'workspace.json'), JSON.stringify({ folder: 'file:///sample' }));

  const index = fs.readFileSync(path.join(FIXTURE, 'index.json'), 'utf8');
  const [, torn, ...others] = Object.keys((JSON.parse(index) as { entries: object }).entries);
  fs.appendFileSync(path.join(folder, `${torn}.jsonl`), '{"kind":2,"k":["requests"],"v":[{"requestId":"requ');
  const lost = new Map([torn ?? '', ...others].map((id) => [id, undefined]));
  const bytes = await withDatabase(undefined, (made) => {
    setItems(made, [[INDEX_KEY, editEntries(index, lost)]]);
    return made.export();
  });
  fs.writeFileSync(database, bytes);
}
