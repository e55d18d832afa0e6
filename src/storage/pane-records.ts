import fs from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { SOURCE_IDS } from '../model/store';
import { acquireLock, isLocked, withLock } from './lock';
import { ownPath, recordFormat, recordPath, recordsIn } from './own-data';
import { loadCrypto } from './on-demand';

const PaneSchema = v.object({
  source: v.picklist(SOURCE_IDS),
  chatId: v.string(),
  tab: v.optional(
    v.object({ column: v.number(), index: v.number(), label: v.string(), inFront: v.boolean(), active: v.boolean() }),
  ),
  recency: v.number(),
});

const WindowSchema = v.object({
  /** The same for a window and for its successor after a restart. */
  key: v.string(),
  /** Tells two windows on one folder apart, which a server allows. */
  slot: v.string(),
  appPid: v.number(),
  savedAt: v.number(),
  /** False while the window runs, and so also after a crash. */
  closed: v.boolean(),
  panes: v.array(PaneSchema),
  /** Panes of an earlier run that have not come back yet. */
  waiting: v.array(PaneSchema),
  /** The chat that is being restored. After a crash, it is the suspect. */
  restoring: v.optional(v.string()),
});

export type WindowRecord = v.InferOutput<typeof WindowSchema>;
export type WindowIdentity = Pick<WindowRecord, 'key' | 'slot' | 'appPid'>;
export type WindowState = Omit<WindowRecord, keyof WindowIdentity | 'savedAt'>;

const windowRecord = recordFormat(1, WindowSchema);

interface Found {
  readonly file: string;
  readonly record: WindowRecord;
  readonly isLive: boolean;
}

function lockOf(file: string): string {
  return `window-${path.parse(file).name}`;
}

/** @param appPid A window of another run of the app is over, even if some new process has been given its id. */
function findWindows(userData: string, appPid?: number): Found[] {
  return recordsIn(ownPath(userData, 'panes')).flatMap((file) => {
    const record = windowRecord.read(file);
    return record
      ? [
          {
            file,
            record,
            isLive: !record.closed && (appPid ?? record.appPid) === record.appPid && isLocked(userData, lockOf(file)),
          },
        ]
      : [];
  });
}

/** Rewrites the records of windows that are not running. */
export function editClosedWindows(userData: string, edit: (record: WindowRecord) => WindowRecord): void {
  for (const { file, record, isLive } of findWindows(userData)) if (!isLive) windowRecord.write(file, edit(record));
}

/** One run of one window's extension host, and the record of its panes. */
export class PaneRecord {
  private readonly file: string;

  constructor(
    private readonly userData: string,
    private readonly identity: WindowIdentity,
  ) {
    this.file = recordPath(ownPath(userData, 'panes'), loadCrypto().randomUUID());
  }

  /** Takes over the record of this window's last run. One whose window still runs is never taken. */
  async inherit(): Promise<WindowRecord | undefined> {
    // The lock is held until the process ends, which is how other windows tell that this one runs.
    await acquireLock(this.userData, lockOf(this.file), 0);
    return withLock(this.userData, 'panes', () => {
      const { key, slot } = this.identity;
      const rank = ({ record }: Found) => Number(record.slot === slot);
      const [last] = findWindows(this.userData, this.identity.appPid)
        .filter(({ record, isLive }) => record.key === key && !isLive)
        .sort((a, b) => rank(b) - rank(a) || b.record.savedAt - a.record.savedAt);
      if (last) fs.renameSync(last.file, this.file);
      return last?.record;
    });
  }

  /** A running window has a record even without panes, since that is how others know of it. */
  save(state: WindowState): void {
    if (state.closed && state.panes.length + state.waiting.length === 0) fs.rmSync(this.file, { force: true });
    else windowRecord.write(this.file, { ...this.identity, ...state, savedAt: Date.now() });
  }

  /** The records of the other windows that are running. */
  others(): WindowRecord[] {
    return findWindows(this.userData, this.identity.appPid).flatMap(({ file, record, isLive }) =>
      isLive && file !== this.file ? [record] : [],
    );
  }
}
