import { type IndexTexts, parseIndex } from '../formats/vscode/index-text';
import { type ChatIndex, UNKNOWN_INDEX } from '../model/chat-index';
import { type Obstacle, obstacleOf } from '../model/plan';
import { isUnsettled } from '../storage/database/settle';
import { type DatabaseReading, readDatabase, type Spare } from '../storage/database/state-database';
import { describeFile } from '../storage/files';
import type { StoreCache } from './scan-cache';

export interface IndexScan {
  readonly index: ChatIndex;
  readonly database?: Omit<DatabaseReading, 'texts'>;
  /** Why the index cannot be read or must not be written. */
  readonly obstacle?: Obstacle;
}

const LATER_INDEX = 'The chat index was written by a later editor than Chat Rescue knows. Update Chat Rescue.';
/** File times are coarse, so a file that is this new could change again and keep its stamp. */
const RACY_MS = 2000;

export function indexFromTexts(texts: IndexTexts): IndexScan {
  const index = parseIndex(texts);
  if (index.status !== 'unknown') return { index };
  return { index: UNKNOWN_INDEX, obstacle: { kind: 'failed', message: LATER_INDEX } };
}

export async function readIndex(database: string, cache: StoreCache, spares?: readonly Spare[]): Promise<IndexScan> {
  try {
    const file = describeFile(database);
    const cached = file && cache.database?.stamp === file.stamp && !isUnsettled(database) ? cache.database : undefined;
    const reading = cached ?? (await readDatabase(database, spares));
    const { condition, stamp, texts } = reading;
    cache.database = condition === 'sound' && Date.now() - (file?.modified ?? 0) > RACY_MS ? reading : undefined;

    const { index, obstacle } = indexFromTexts(texts);
    // What was recovered for a lost database is not what the editor lists.
    const status = condition === 'sound' || obstacle ? index.status : 'rejected';
    return { index: { ...index, status }, database: { condition, stamp }, obstacle };
  } catch (error) {
    return { index: UNKNOWN_INDEX, obstacle: obstacleOf(error) };
  }
}
