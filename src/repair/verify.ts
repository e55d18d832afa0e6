import { isDeepStrictEqual } from 'node:util';
import { canHeal } from '../model/damage';
import type { Change } from '../model/plan';
import type { Diagnosis } from './diagnose';
import { countStaleEdits } from './settle-edits';

/** Tells, from a diagnosis made after a repair, whether each change really took effect. */
export function verifier({ store, chats, index }: Diagnosis): (change: Change) => boolean {
  const byId = new Map(chats.map((chat) => [chat.id, chat]));
  return (change) => {
    const chat = byId.get(change.id);
    switch (change.kind) {
      case 'heal':
        return chat !== undefined && !canHeal(chat.damage) && !chat.beingWritten && chat.turns >= change.turns;
      case 'bring': {
        const { origin } = change;
        const isInPlace = origin.from !== 'project' || chat?.projectFolder === origin.folder;
        return chat !== undefined && chat.files.length > 0 && chat.turns >= change.turns && isInPlace;
      }
      case 'settle':
        return countStaleEdits(store, change.id) === 0;
      case 'mark':
        return isDeepStrictEqual(index.marks.get(change.id), change.mark);
      case 'list':
        return index.status === 'accepted' && isDeepStrictEqual(index.entries.get(change.id), change.entry);
      case 'unlist':
        return index.status === 'accepted' && !index.entries.has(change.id);
    }
  };
}
