import path from 'node:path';
import { readRange } from '../../formats/json/byte-source';
import { isWithin } from '../../model/project';
import type { Store } from '../../model/store';
import { listSessions } from '../../sources/vscode/session-files';
import { withFiles } from '../../storage/files';
import { statOf } from './storage-id';

const CHATS_SAMPLED = 5;
const BYTES_SAMPLED = 256 * 1024;
const MAX_PATHS = 200;
const MIN_FILES = 2;
const MIN_SHARE = 0.6;
/** Nearly every project has these, so they say nothing about which project it is. */
const COMMONPLACE =
  /^(?:\.|readme|licen[sc]e|changelog|package|tsconfig|index\.|main\.|app\.|lib\.|mod\.|__init__|setup\.|cargo\.|go\.|pom\.|makefile|dockerfile|requirements|pyproject|settings\.|config\.|utils?\.|copilot-instructions|agents\.md)/i;

/** The files that a store's newest chats refer to. */
function mentionedPaths(store: Store): string[] {
  const files = listSessions(store).flatMap(({ files }) => files.slice(0, 1));
  const paths = new Set<string>();
  for (const { path: file } of files.sort((a, b) => b.modified - a.modified).slice(0, CHATS_SAMPLED)) {
    const text = withFiles((open) => {
      const source = open(file);
      return readRange(source, 0, Math.min(source.size, BYTES_SAMPLED)).toString();
    });
    for (const [, found = ''] of text.matchAll(/"path": ?"(\/[^"\\]{1,500})"/g))
      if (paths.size < MAX_PATHS) paths.add(found.replace(/^\/(?=\w:)/, ''));
  }
  return [...paths].filter(
    (found) => !COMMONPLACE.test(path.posix.basename(found)) && !found.split('/').includes('..'),
  );
}

/**
 * The folder under which a store's chats mention files that are now in one of these folders, at the same places.
 * @param knownRoot The store's own folder, if it says.
 */
export function mentionedRoot(
  store: Store,
  folders: readonly string[],
  knownRoot: string | undefined,
): string | undefined {
  const paths = mentionedPaths(store);
  const isHere = (root: string, found: string) =>
    folders.some((folder) => statOf(path.join(folder, found.slice(root.length)))?.isFile());
  const ancestors = (found: string) => Array.from(found.matchAll(/(?<=.)\//g), ({ index }) => found.slice(0, index));
  const roots =
    knownRoot === undefined
      ? new Set(paths.flatMap((found) => ancestors(found).find((root) => isHere(root, found)) ?? []))
      : [knownRoot];
  return [...roots].find((root) => {
    const below = paths.filter((found) => isWithin(found, root));
    const here = below.filter((found) => isHere(root, found)).length;
    return here >= MIN_FILES && here >= below.length * MIN_SHARE && below.length * 2 >= paths.length;
  });
}
