import path from 'node:path';
import * as v from 'valibot';
import type { ChatFiles } from '../../model/chat';
import { SOURCE_IDS } from '../../model/store';
import type { Open } from '../../sources/source';
import { namesIn } from '../../storage/files';
import { nameFor, recordFormat, recordPath, recordsIn } from '../../storage/own-data';
import { KeptSchema, keptSource, sizeOf, vaultPath } from '../../storage/vault';

const RelativeName = v.pipe(
  v.string(),
  v.check((name) => !path.isAbsolute(name) && !name.split(/[\\/]/).includes('..')),
);

const VersionSchema = v.object({
  takenAt: v.number(),
  title: v.string(),
  lastMessageDate: v.number(),
  turns: v.number(),
  damaged: v.boolean(),
  /** Named from the store's folder. */
  files: v.array(v.object({ name: RelativeName, stamp: v.string(), kept: KeptSchema })),
  entry: v.optional(v.unknown()),
  mark: v.optional(v.record(v.string(), v.unknown())),
});

const CopySchema = v.object({
  id: v.string(),
  source: v.picklist(SOURCE_IDS),
  storeId: v.string(),
  /** The project that the chat belongs to, since its storage folder may vanish. */
  project: v.optional(v.string()),
  latest: VersionSchema,
  /** Versions with turns that `latest` lacks, newest first. */
  earlier: v.array(VersionSchema),
  /** When the chat's files were first seen to be gone. */
  goneSince: v.optional(v.number()),
});

export type Version = v.InferOutput<typeof VersionSchema>;
/** The safety copy of one chat. */
export type Copy = v.InferOutput<typeof CopySchema>;

const copyRecord = recordFormat(1, CopySchema);

function copiesFolder(userData: string, storeId?: string): string {
  return vaultPath(userData, 'copies', storeId === undefined ? '' : nameFor(storeId));
}

export function copyPath(userData: string, storeId: string, id: string): string {
  return recordPath(copiesFolder(userData, storeId), id);
}

export function readCopy(userData: string, storeId: string, id: string): Copy | undefined {
  return copyRecord.read(copyPath(userData, storeId, id));
}

export function writeCopy(userData: string, copy: Copy): void {
  copyRecord.write(copyPath(userData, copy.storeId, copy.id), copy);
}

/** The copies of one store's chats, or of all. */
export function readCopies(userData: string, storeId?: string): Copy[] {
  const root = copiesFolder(userData);
  const folders =
    storeId === undefined ? namesIn(root).map((name) => path.join(root, name)) : [copiesFolder(userData, storeId)];
  return folders.flatMap(recordsIn).flatMap((file) => copyRecord.read(file) ?? []);
}

/** A version as a chat that its source can read, with its files placed in `folder`. */
export function versionAsChat(
  userData: string,
  copy: Pick<Copy, 'id' | 'source'>,
  version: Version,
  folder = '',
): { chat: ChatFiles; open: Open } {
  const files = version.files.map(({ name, stamp, kept }) => ({
    path: path.join(folder, name),
    size: sizeOf(kept),
    modified: version.takenAt,
    stamp,
    kept,
  }));
  return {
    chat: { id: copy.id, source: copy.source, files },
    open: (wanted) => keptSource(userData, files.find((file) => file.path === wanted)?.kept ?? []),
  };
}
