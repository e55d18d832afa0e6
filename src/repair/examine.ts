import { weighAgainstCopies } from '../archive/copies/weigh';
import type { Store } from '../model/store';
import type { ScanOptions, StoreScanner } from '../sources/store-scanner';
import { readEditorRecord } from '../storage/editor-record';
import { capOf } from './cap-record';
import { diagnose, type Diagnosis } from './diagnose';

/** Scans stores and diagnoses them as they are on disk now. */
export async function examine(
  scanner: StoreScanner,
  stores: readonly Store[],
  options?: ScanOptions,
): Promise<Diagnosis[]> {
  const { userData } = scanner;
  const editorVersion = readEditorRecord(userData)?.editorVersion;
  const scans = await scanner.scan(stores, options);
  return scans.map((scan) => {
    const diagnosis = diagnose(scan, capOf(userData, scan.store.id, scan.index, editorVersion));
    // A folder that cannot be listed says nothing about what was deleted.
    const isListed = scan.summaries.length > 0 || !scan.obstacle;
    return isListed ? { ...diagnosis, chats: weighAgainstCopies(userData, scan.store, diagnosis.chats) } : diagnosis;
  });
}

export async function examineOne(scanner: StoreScanner, store: Store, options?: ScanOptions): Promise<Diagnosis> {
  return (await examine(scanner, [store], options))[0]!;
}
