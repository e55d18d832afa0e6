import fs from 'node:fs';
import path from 'node:path';
import { chunksOf } from '../../formats/json/byte-source';
import { projectKey } from '../../model/project';
import type { Store } from '../../model/store';
import type { NewFile, Open } from '../../sources/source';
import { transcriptPath } from '../../sources/vscode/copilot-transcript';
import { editsFolder } from '../../sources/vscode/edit-folders';
import { withoutStaleEdits } from '../../sources/vscode/stale-edits';
import { namesIn, unlessMissing } from '../../storage/files';

interface Place {
  readonly store: Store;
  readonly id: string;
}

/** The files that belong to a chat without being the chat. One that is there already is never replaced. */
export function sideFiles(from: Place, to: Place, open: Open): NewFile[] {
  const beside = namesIn(from.store.folder)
    .filter((name) => name.startsWith(`${from.id}.`) && !/\.jsonl?$/i.test(name))
    .map(
      (name) =>
        [path.join(from.store.folder, name), path.join(to.store.folder, to.id + name.slice(from.id.length))] as const,
    );
  const edits = ({ store, id }: Place) => editsFolder(store, id);
  // Pending edits hold absolute paths, and the ids of the chat's requests.
  const keepsEdits =
    from.id === to.id && from.store.project && projectKey(from.store.project) === projectKey(to.store.project ?? '');
  const pairs = [
    ...beside,
    [transcriptPath(from.store, from.id), transcriptPath(to.store, to.id)] as const,
    ...(keepsEdits ? [[edits(from), edits(to)] as const] : []),
  ];

  const settled = keepsEdits ? withoutStaleEdits(from.store, edits(from), open) : undefined;
  const contentOf = (source: string) =>
    source === settled?.path ? settled.content : lazily(() => chunksOf(open(source)));
  return pairs
    .flatMap(([source, target]) => filePairs(source, target))
    .map(([source, target]) => ({ path: target, copiedFrom: source, content: contentOf(source) }));
}

function filePairs(source: string, target: string): (readonly [string, string])[] {
  const stats = unlessMissing(() => fs.lstatSync(source));
  const existing = unlessMissing(() => fs.lstatSync(target));
  if (stats?.isDirectory() && (!existing || existing.isDirectory())) {
    return namesIn(source).flatMap((name) => filePairs(path.join(source, name), path.join(target, name)));
  }
  return stats?.isFile() && !existing ? [[source, target]] : [];
}

function* lazily<T>(make: () => Iterable<T>): Generator<T> {
  yield* make();
}
