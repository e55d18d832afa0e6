import path from 'node:path';
import * as v from 'valibot';
import { SOURCE_IDS } from '../../model/store';
import type { Readable } from '../../sources/source';
import { describeFile, namesIn } from '../../storage/files';
import { nameFor, recordFormat, recordPath, recordsIn } from '../../storage/own-data';
import { KeptSchema, keptSource, sizeOf, vaultPath } from '../../storage/vault';

/** Restoring writes these names, so none may lead out of the store's folder. */
const RelativeName = v.pipe(
  v.string(),
  v.check((name) => !path.win32.isAbsolute(name) && !name.split(/[\\/]/).includes('..')),
);

const VersionSchema = v.object({
  takenAt: v.number(),
  /** When a version that lacked some of its turns took its place. */
  replacedAt: v.optional(v.number()),
  /** It has been restored, so it is no longer offered. */
  restored: v.optional(v.boolean()),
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
  id: v.pipe(RelativeName, v.regex(/^[^\\/]+$/)),
  source: v.picklist(SOURCE_IDS),
  storeId: v.string(),
  /** The store's folder, from the user-data folder. */
  folder: v.string(),
  /** The project's URI or, for a task, its folder. The storage folder that says so may vanish. */
  project: v.optional(v.string()),
  latest: VersionSchema,
  /** Versions with turns that `latest` lacks, newest first. */
  earlier: v.array(VersionSchema),
  /** When the chat's files were first seen to be gone, and whether their whole folder went with them. */
  gone: v.optional(v.object({ since: v.number(), withFolder: v.boolean() })),
});

export type Version = v.InferOutput<typeof VersionSchema>;
/** The safety copy of one chat. */
export type Copy = v.InferOutput<typeof CopySchema>;

const copyRecord = recordFormat(1, CopySchema);
const parsed = new Map<string, { readonly stamp: string; readonly copy: Copy | undefined }>();

function copiesFolder(userData: string, storeId?: string): string {
  return vaultPath(userData, 'copies', storeId === undefined ? '' : nameFor(storeId));
}

export function copyPath(userData: string, storeId: string, id: string): string {
  return recordPath(copiesFolder(userData, storeId), id);
}

function readCopyFile(file: string): Copy | undefined {
  const stamp = describeFile(file)?.stamp;
  if (stamp === undefined) parsed.delete(file);
  else if (parsed.get(file)?.stamp !== stamp) parsed.set(file, { stamp, copy: copyRecord.read(file) });
  return parsed.get(file)?.copy;
}

export function readCopy(userData: string, storeId: string, id: string): Copy | undefined {
  return readCopyFile(copyPath(userData, storeId, id));
}

export function writeCopy(userData: string, copy: Copy): void {
  copyRecord.write(copyPath(userData, copy.storeId, copy.id), copy);
}

export function storesWithCopies(userData: string): string[] {
  return namesIn(copiesFolder(userData))
    .filter((name) => !name.startsWith('.'))
    .map(decodeURIComponent);
}

/** The copies of one store's chats, or of all. */
export function readCopies(userData: string, storeId?: string): Copy[] {
  const storeIds = storeId === undefined ? storesWithCopies(userData) : [storeId];
  return storeIds.flatMap((id) => recordsIn(copiesFolder(userData, id))).flatMap((file) => readCopyFile(file) ?? []);
}

export function idsWithCopies(userData: string, storeId: string): string[] {
  return recordsIn(copiesFolder(userData, storeId)).map((file) => decodeURIComponent(path.parse(file).name));
}

/** The version to restore or read: the one with the most turns and, of those, a sound one and then the newest. */
export function bestVersion({ latest, earlier }: Copy): Version {
  const rank = (a: Version, b: Version) => b.turns - a.turns || Number(a.damaged) - Number(b.damaged);
  // An earlier version is there only because the latest has lost something, so it wins a tie.
  return [...earlier, latest].sort(rank)[0] ?? latest;
}

/** A version as a chat that its source can read. Its files have their names within the store. */
export function readableVersion(
  userData: string,
  { id, source }: Pick<Copy, 'id' | 'source'>,
  version: Version,
): Readable {
  const files = version.files.map(({ name, stamp, kept }) => ({
    path: name,
    size: sizeOf(kept),
    modified: version.takenAt,
    stamp,
  }));
  return {
    chat: { id, source, files },
    open: (wanted) => keptSource(userData, version.files.find(({ name }) => name === wanted)?.kept ?? []),
  };
}
