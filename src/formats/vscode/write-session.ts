import { asText } from '../../model/values';
import { type JsonNode, literal, serialize, valueOf } from '../json/tree';
import { creationDateOf, customTitleOf, LATEST_VERSION, type Session, type SessionFormat } from './session';

export interface SessionIdentity {
  readonly id: string;
  /** The creation date to give a chat that has lost its own. */
  readonly created: number;
  readonly title?: string;
}

/** The bytes of a file that VS Code loads, lists and can append to. */
export function* writeSession(
  session: Session,
  format: SessionFormat,
  { id, created, title = customTitleOf(session.head) }: SessionIdentity,
): Generator<Buffer | string> {
  const state = new Map(session.head);
  const set = (key: string, value: unknown) => state.set(key, literal(value));
  set('version', LATEST_VERSION);
  set('sessionId', id);
  set('creationDate', creationDateOf(session, created));
  set('initialLocation', 'panel');
  set('responderUsername', asText(valueOf(state.get('responderUsername'))) ?? '');
  // Editors before 1.109 refuse a file without this field, and they read flat files only.
  if (format === 'flat' && !state.has('requesterUsername')) set('requesterUsername', '');
  if (title !== undefined) set('customTitle', title);
  // Turns go last, so that a file that is cut again keeps its title and dates.
  state.delete('requests');
  state.set('requests', [...session.turns]);

  if (format === 'log') yield '{"kind":0,"v":';
  yield* serialize(state);
  if (format === 'log') yield '}\n';
}

/** The JSON that "Chat: Import Chat" accepts. Without an id, an import cannot collide with the chat that it came from. */
export function writeImportable({ head, turns }: Session): Generator<Buffer | string> {
  return serialize(
    new Map<string, JsonNode>([
      ['requesterUsername', head.get('requesterUsername') ?? literal('')],
      ['responderUsername', head.get('responderUsername') ?? literal('')],
      ['initialLocation', literal('panel')],
      ['requests', [...turns]],
    ]),
  );
}
