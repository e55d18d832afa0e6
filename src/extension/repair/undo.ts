import { count } from '../../model/wording';
import type { UndoItem } from '../../repair/undo-plan';
import { confirm, quoted, showInfo, showWarning } from '../messages';
import type { Services } from '../services';
import { quitHint } from './offer-repair';

const NAMED_ITEMS = 10;

/** Takes back a repair, by default the last one that changed something in this window's stores. */
export async function undoRepair({ engine, list, tracker, roo }: Services, run?: string): Promise<void> {
  const preview = await engine.previewUndo(run);
  if (!preview) return void showInfo('There is no repair to undo.');

  const titles = new Map(list.chats.map(({ id, title }) => [id, title]));
  const names = (items: readonly UndoItem[]) => {
    const all = [...new Set(items.map(({ id, title }) => quoted(title ?? titles.get(id) ?? id)))];
    return (
      all.slice(0, NAMED_ITEMS).join(', ') + (all.length > NAMED_ITEMS ? ` and ${all.length - NAMED_ITEMS} more` : '')
    );
  };
  const skipping = (items: readonly UndoItem[]) =>
    items.length > 0 ? ` Changed since, and so left alone: ${names(items)}.` : '';
  if (preview.items.length > 0)
    await confirm(
      'Undo the repair?',
      `This takes back the changes to ${names(preview.items)}.${skipping(preview.skipped)}` +
        (preview.cancelsPendingRepair ? ' It also cancels the repair that is pending.' : ''),
      'Undo',
    );

  const { undone, skipped, obstacles, databaseLeft } = await engine.undo(preview.run, await tracker.openChatIds());
  for (const adapter of roo.connected.values()) await adapter.reread(undone.map(({ id }) => id));
  await list.refresh();
  const parts = [
    (undone.length > 0 || !databaseLeft) && `Took back ${count(undone.length, 'change')}.`,
    databaseLeft && `The index is not changed yet: a helper takes that back ${quitHint()}.`,
    skipping(skipped).trim(),
    ...new Set(obstacles.map(({ message }) => message)),
  ];
  void (obstacles.length > 0 ? showWarning : showInfo)(parts.filter(Boolean).join(' '));
}
