import { asFields, asText } from '../../model/values';

const PREFIX = 'vscode-chat-session://local/';

export function chatUri(id: string): string {
  return PREFIX + Buffer.from(id).toString('base64url');
}

/** The id of a local chat from its URI, which VS Code stores as a string or as an object. */
export function chatIdOf(resource: unknown): string | undefined {
  const { scheme, authority, path } = asFields(resource);
  const uri = asText(resource) ?? `${asText(scheme)}://${asText(authority)}${asText(path)}`;
  return uri.startsWith(PREFIX) ? Buffer.from(uri.slice(PREFIX.length), 'base64url').toString() : undefined;
}
