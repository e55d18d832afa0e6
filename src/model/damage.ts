/** Each kind of damage, in words that finish the sentence "This chat is damaged: …". */
const DAMAGE = {
  torn: 'part of the file is cut off or garbled',
  'zero-bytes': 'the file is empty',
  'byte-order-mark': 'the file starts with a byte-order mark',
  'bad-line-breaks': 'its entries are not one to a line',
  'no-final-newline': 'the last line has no line end, so the next save would spoil the file',
  'no-first-line': 'the first line is missing',
  'bad-entry': 'an entry changes something that is not there, or is of an unknown kind',
  hole: 'a turn or a part of an answer is missing',
  'bad-prompt': 'a prompt is incomplete, so VS Code would show it blank or delete the chat',
  'bad-field': 'a field of a turn is of the wrong type, so VS Code would load the chat as empty and delete it',
  unindexable: 'a field has a value with which VS Code never lists or saves the chat',
  'hides-flat-twin': 'it hides an older file of the same chat that has more turns',
  misnamed: 'the file’s ending is not in lower case',
  wiped: 'the file has no turns, although the chat had some',
  'no-history-item': 'its history item is missing or is a placeholder',
  'no-messages': 'its message list is missing or was wiped',
  'bad-model-history': 'the history that the model sees is cut off, and Roo would overwrite it',
  'not-utf8': 'the file is saved as UTF-16; save it as UTF-8',
  'later-format': 'it was written by a later editor than Chat Rescue knows',
  unreadable: 'the file cannot be read',
} as const;

export type Damage = keyof typeof DAMAGE;

/** Kinds where we cannot tell what the file holds, so rewriting it could lose something. */
const HANDS_OFF: ReadonlySet<Damage> = new Set(['not-utf8', 'later-format', 'unreadable']);

/** Stands in for a prompt of which nothing is left, so that its answer can be kept. */
export const LOST_PROMPT = '(This prompt was lost.)';

/** Roo's model history is never written, though the task's other files may be healed from it. */
export function canHeal(damage: readonly Damage[]): boolean {
  return damage.some((kind) => kind !== 'bad-model-history') && !damage.some((kind) => HANDS_OFF.has(kind));
}

export function describeDamage(damage: readonly Damage[], cause?: string): string {
  return damage.map((kind) => DAMAGE[kind]).join('; ') + (cause ? ` (${cause})` : '');
}
