import { type Damage, LOST_PROMPT } from '../../model/damage';
import { asFields, asList, asText, isFields } from '../../model/values';
import { OPEN_ARRAY, OPEN_OBJECT, QUOTE } from '../json/byte-tables';
import { fieldsOf, itemsOf, type JsonNode, type JsonObject, literal, Slice, valueOf } from '../json/tree';
import { turnId } from './shape';

/** VS Code throws on any other kind, and then treats the whole chat as empty. */
const PROMPT_PART_KINDS: ReadonlySet<unknown> = new Set([
  'text',
  'var',
  'tool',
  'toolset',
  'agent',
  'subcommand',
  'slash',
  'prompt',
  'dynamic',
]);

/** The bytes that each of these fields may start with, unless it is empty. */
const FIELD_STARTS: readonly (readonly [string, readonly number[]])[] = [
  ['response', [OPEN_ARRAY, QUOTE]],
  ['contentReferences', [OPEN_ARRAY]],
  ['codeCitations', [OPEN_ARRAY]],
  ['followups', [OPEN_ARRAY]],
  ['agent', [OPEN_OBJECT]],
  ['modelState', [OPEN_OBJECT]],
];

export function promptOf(turn: JsonObject): string {
  return textOfMessage(valueOf(turn.get('message'))) ?? '';
}

/** The oldest files have no request ids. */
export function turnKey(turn: JsonObject): string {
  return turnId(turn) ?? promptOf(turn);
}

export function promptMessage(text: string): Slice {
  const lines = text.split('\n');
  const editorRange = {
    startLineNumber: 1,
    startColumn: 1,
    endLineNumber: lines.length,
    endColumn: (lines.at(-1) ?? '').length + 1,
  };
  return literal({
    text,
    parts: [{ range: { start: 0, endExclusive: text.length }, editorRange, text, kind: 'text' }],
  });
}

/** The turn as VS Code can load it, or undefined if it holds nothing. What had to be mended is added to `damage`. */
export function mendTurn(node: JsonNode | undefined, damage: Set<Damage>): JsonObject | undefined {
  const turn = fieldsOf(node);
  if (!turn) {
    damage.add('hole');
    return undefined;
  }

  mendFieldTypes(turn, damage);
  for (const key of ['response', 'contentReferences', 'codeCitations']) mendList(turn, key, isObjectOrText, damage);
  const variableData = fieldsOf(turn.get('variableData'));
  if (variableData && mendList(variableData, 'variables', isObject, damage)) turn.set('variableData', variableData);

  const usedContext = valueOf(turn.get('usedContext'));
  if (usedContext && !isUsedContext(usedContext)) {
    damage.add('unindexable');
    turn.delete('usedContext');
  }

  const message = valueOf(turn.get('message'));
  if (isLoadableMessage(message)) return turn;
  damage.add('bad-prompt');
  const text = textOfMessage(message);
  if (text === undefined && !turn.has('response')) return undefined;
  return turn.set('message', promptMessage(text ?? LOST_PROMPT));
}

/** An object that should be in a list is put in one. Any other value of the wrong type is dropped. */
function mendFieldTypes(turn: JsonObject, damage: Set<Damage>): void {
  for (const [key, starts] of FIELD_STARTS) {
    const value = turn.get(key);
    if (!value || starts.includes(firstByteOf(value)) || !valueOf(value)) continue;
    damage.add('bad-field');
    if (isObject(value)) turn.set(key, [value]);
    else turn.delete(key);
  }
}

/** Drops the items that VS Code would throw on, and says whether there were any. */
function mendList(owner: JsonObject, key: string, isLoadable: typeof isObject, damage: Set<Damage>): boolean {
  const list = owner.get(key);
  if (!list || (list instanceof Slice && !list.hasScalars)) return false;
  const items = itemsOf(list) ?? [];
  const whole = items.filter(isLoadable);
  if (whole.length === items.length) return false;
  damage.add('hole');
  owner.set(key, whole);
  return true;
}

function firstByteOf(node: JsonNode): number {
  return node instanceof Slice ? node.firstByte : node instanceof Map ? OPEN_OBJECT : OPEN_ARRAY;
}

function isObject(item: JsonNode | undefined): boolean {
  return item !== undefined && firstByteOf(item) === OPEN_OBJECT;
}

function isObjectOrText(item: JsonNode | undefined): boolean {
  return item !== undefined && [OPEN_OBJECT, QUOTE].includes(firstByteOf(item));
}

function textOfMessage(message: unknown): string | undefined {
  const { text, parts } = asFields(message);
  const fromParts = () => asList(parts).map((part) => asText(asFields(part).text) ?? '');
  return asText(message) ?? asText(text) ?? (fromParts().join('') || undefined);
}

function isLoadableMessage(message: unknown): boolean {
  if (typeof message === 'string') return true;
  const { text, parts } = asFields(message);
  if (typeof text !== 'string' || !Array.isArray(parts)) return false;
  return parts.length > 0 ? parts.every(isLoadablePart) : text.trim() === '';
}

function isLoadablePart(part: unknown): boolean {
  const { kind, range, agent } = asFields(part);
  const isRange = isFields(range) && !(Number(range.start) > Number(range.endExclusive));
  return PROMPT_PART_KINDS.has(kind) && isRange && (kind !== 'agent' || isFields(agent));
}

function isUsedContext(value: unknown): boolean {
  const { documents } = asFields(value);
  return (
    Array.isArray(documents) &&
    documents.map(asFields).every(({ uri, version, ranges }) => {
      return (
        asFields(uri).$mid === 1 && typeof version === 'number' && Array.isArray(ranges) && ranges.every(isEditorRange)
      );
    })
  );
}

function isEditorRange(range: unknown): boolean {
  const { startLineNumber, startColumn, endLineNumber, endColumn } = asFields(range);
  return [startLineNumber, startColumn, endLineNumber, endColumn].every((value) => typeof value === 'number');
}
