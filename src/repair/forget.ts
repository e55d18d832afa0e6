import { forgetInVault, holdsChat, Scrubber } from '../archive/copies/forget';
import { readCopies } from '../archive/copies/records';
import { withWriteLock } from '../storage/lock';
import { readPendingFixes, writePendingFix } from './pending/records';

/** Removes every trace that we hold of a chat. Its own files, if it has any, are not touched. */
export function forgetChat(userData: string, id: string, title: string): Promise<void> {
  return withWriteLock(userData, async () => {
    const versions = readCopies(userData).flatMap((copy) => (copy.id === id ? [copy.latest, ...copy.earlier] : []));
    const scrubber = new Scrubber(userData, id, [title, ...versions.map((version) => version.title)]);
    for (const fix of readPendingFixes(userData)) {
      if (fix.task.type !== 'repair') continue;
      const { intent } = fix.task;
      const spares = [];
      for (const spare of fix.task.spares) {
        spares.push({
          ...spare,
          kept: scrubber.mentionsChat(spare.kept) ? await scrubber.scrub(spare.kept) : spare.kept,
        });
      }
      const renames = intent.renames.filter((rename) => rename.id !== id);
      writePendingFix(userData, { ...fix, task: { type: 'repair', intent: { ...intent, renames }, spares } });
    }
    await forgetInVault(userData, id, scrubber);
    if (holdsChat(userData, id)) throw new Error(`Some of chat ${id} is still held. Run this again.`);
  });
}
