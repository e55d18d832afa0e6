import { asText } from '../../model/values';
import type { ByteSource } from '../json/byte-source';
import {
  fieldsOf,
  itemsOf,
  type JsonObject,
  literal,
  objectShape,
  ONE_LEVEL,
  readDocument,
  serialize,
  valueOf,
} from '../json/tree';

const STATE_SHAPE = objectShape({ recentSnapshot: objectShape({ entries: { items: ONE_LEVEL } }) });
const UNDECIDED = 0;
const KEPT = 1;

/** An edit to a project's file that the user has neither kept nor undone. */
export interface UndecidedEdit {
  readonly uri: string;
  /** The start of the SHA-1 of the text that the edit left in the file. */
  readonly digest: string;
}

/** A chat's edit state with some undecided edits marked as kept, and how many those are. */
export function withEditsKept(
  source: ByteSource,
  isToBeKept: (edit: UndecidedEdit) => boolean,
): { readonly edits: number; readonly content: Iterable<Buffer | string> } {
  const { root, torn } = readDocument(source, STATE_SHAPE);
  // VS Code restores nothing from a state that it cannot parse.
  const entries = torn ? [] : (itemsOf(fieldsOf(fieldsOf(root)?.get('recentSnapshot'))?.get('entries')) ?? []);
  const kept = entries
    .flatMap((entry) => fieldsOf(entry) ?? [])
    .filter((entry) => valueOf(entry.get('state')) === UNDECIDED && !valueOf(entry.get('isDeleted')))
    .filter((entry) => isToBeKept(editOf(entry)));
  for (const entry of kept) entry.set('state', literal(KEPT));
  return { edits: kept.length, content: serialize(root) };
}

function editOf(entry: JsonObject): UndecidedEdit {
  const text = (key: string) => asText(valueOf(entry.get(key))) ?? '';
  return { uri: text('resource'), digest: text('currentHash') };
}
