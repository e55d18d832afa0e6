import fs from 'node:fs';
import { chatUri } from '../../formats/vscode/chat-uri';
import { editEntries, INDEX_KEY, parseIndex } from '../../formats/vscode/index-text';
import { memorySource } from '../../formats/json/byte-source';
import { isUuid } from '../../model/uuid';
import { asFields, asText, parseJson } from '../../model/values';
import { readableItems } from '../../storage/database/salvage';
import { type Items, setItems, textOf, withDatabase } from '../../storage/database/sqlite';
import { listRuns, readSteps, type StoredStep, writeStep } from '../../storage/journal';
import { ownPath } from '../../storage/own-data';
import { editClosedWindows } from '../../storage/pane-records';
import { type Kept, keepBytes, readKept, vaultPath } from '../../storage/vault';
import { searchDataOf } from '../search/search-data';
import { copyPath, readCopies, storesWithCopies } from './records';
import { freeUnusedParts, Ledger } from './space';

const DATABASE = /\.vscdb(?:\.backup)?$/;

/** Takes one chat out of kept databases. The same bytes are kept by several records, so each is done once. */
export class Scrubber {
  private readonly done = new Map<string, Kept>();
  private readonly traces: readonly string[];

  constructor(
    private readonly userData: string,
    private readonly id: string,
    private readonly titles: readonly string[],
  ) {
    this.traces = [id, chatUri(id).split('/').at(-1) ?? id];
  }

  mentionsChat(kept: Kept): boolean {
    const bytes = Buffer.concat([...readKept(this.userData, kept)]);
    return this.traces.some((trace) => bytes.includes(trace));
  }

  /** A new database with every other key, since a value that is edited in place stays in the file's free pages. */
  async scrub(kept: Kept): Promise<Kept> {
    const key = kept.map(({ digest }) => digest).join();
    if (!this.done.has(key)) {
      const items = this.withoutChat(await readableItems(Buffer.concat([...readKept(this.userData, kept)])));
      const bytes = await withDatabase(undefined, (database) => {
        setItems(database, items);
        return Buffer.from(database.export());
      });
      this.done.set(key, keepBytes(this.userData, memorySource(bytes)));
    }
    return this.done.get(key)!;
  }

  private withoutChat(items: Items): Items {
    const index = textOf(items.get(INDEX_KEY));
    const storedTitle = asText(asFields(parseIndex({ index }).entries.get(this.id)).title);
    // The chat input's history holds the first prompt, which is the title, without the chat's id.
    const titles = [...this.titles, storedTitle ?? '']
      .filter(Boolean)
      .map((title) => JSON.stringify(title).slice(0, -1));
    const mentions = (text: string) => [...this.traces, ...titles].some((trace) => text.includes(trace));
    const kept: Items = new Map();
    for (const [key, value] of items) {
      const text = textOf(value) ?? '';
      const list = mentions(text) ? parseJson(text) : undefined;
      if (key === INDEX_KEY) kept.set(key, editEntries(text, new Map([[this.id, undefined]])));
      else if (Array.isArray(list))
        kept.set(key, JSON.stringify(list.filter((item) => !mentions(JSON.stringify(item)))));
      else if (!mentions(text) && !key.includes(this.id)) kept.set(key, value);
    }
    return kept;
  }
}

/** Whether we hold anything of a chat. */
export function holdsChat(userData: string, id: string): boolean {
  const scrubber = new Scrubber(userData, id, []);
  const inStep = ({ chatId, entries = [], path, before }: StoredStep) =>
    chatId === id ||
    entries.some((entry) => entry.id === id) ||
    // A shorter id could be any bytes.
    (isUuid(id) && DATABASE.test(path) && scrubber.mentionsChat(before ?? []));
  return (
    searchDataOf(userData, id).length > 0 ||
    readCopies(userData).some((copy) => copy.id === id) ||
    listRuns(userData).some((run) => readSteps(userData, run).some(inStep))
  );
}

/** Removes a chat from the journal, the pane records, the caches and the copies. The caller holds the write lock. */
export async function forgetInVault(userData: string, id: string, scrubber: Scrubber): Promise<void> {
  for (const step of listRuns(userData).flatMap((run) => readSteps(userData, run)))
    await forgetInStep(step, id, scrubber);
  editClosedWindows(userData, (record) => ({
    ...record,
    panes: record.panes.filter(({ chatId }) => chatId !== id),
    waiting: record.waiting.filter(({ chatId }) => chatId !== id),
  }));
  fs.rmSync(ownPath(userData, 'cache'), { recursive: true, force: true });
  for (const file of searchDataOf(userData, id)) fs.rmSync(file);
  // The copy goes last: while it is there, the chat can still be named to finish a run that was cut short.
  for (const storeId of storesWithCopies(userData)) fs.rmSync(copyPath(userData, storeId, id), { force: true });
  freeUnusedParts(userData);
}

async function forgetInStep(step: StoredStep, id: string, scrubber: Scrubber): Promise<void> {
  const isShared = /(?:_index\.json|-journal|-wal)$/.test(step.path);
  if (step.chatId === id || (isShared && step.before && scrubber.mentionsChat(step.before)))
    return fs.rmSync(step.file);
  if (!DATABASE.test(step.path)) return;
  const isInBytes = step.before && scrubber.mentionsChat(step.before);
  if (!isInBytes && !step.entries?.some((entry) => entry.id === id)) return;
  writeStep({
    ...step,
    before: isInBytes && step.before ? await scrubber.scrub(step.before) : step.before,
    // These are no longer the database's original bytes, so an undo must go entry by entry.
    after: undefined,
    entries: step.entries?.filter((entry) => entry.id !== id),
    marks: step.marks?.filter((mark) => mark.id !== id),
  });
}

/** Removes every safety copy and all search data. Repair backups stay, so that undo still works. */
export function eraseCopies(userData: string): void {
  fs.rmSync(ownPath(userData, 'search'), { recursive: true, force: true });
  new Ledger(userData).remove(vaultPath(userData, 'copies'));
}
