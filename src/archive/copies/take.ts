import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type ByteSource, readRange } from '../../formats/json/byte-source';
import { type Chat, type ChatFile, stampOf } from '../../model/chat';
import { type ChatIndex, isValidEntry } from '../../model/chat-index';
import { NotNowError } from '../../model/errors';
import type { Store } from '../../model/store';
import { contains, type Prints } from '../../model/turn-print';
import { SOURCES } from '../../sources/sources';
import { describeFile, digestOf, withFiles } from '../../storage/files';
import { isComplete, type Kept, keepBytes, type Part, sizeOf } from '../../storage/vault';
import { type Copy, readCopy, type Version, readableVersion, writeCopy } from './records';

type KeptFile = Version['files'][number];

/** An index that has lost the chat must not take its rename and its marks out of the copy too. */
function indexPartOf(chat: Chat, index: ChatIndex, latest: Version | undefined): Pick<Version, 'entry' | 'mark'> {
  const entry = index.entries.get(chat.id);
  const isUsable = isValidEntry(entry) && !entry.isEmpty;
  return {
    entry: isUsable ? entry : latest?.entry,
    mark: index.marks.get(chat.id) ?? (isUsable ? undefined : latest?.mark),
  };
}

export function isCopyCurrent(userData: string, store: Store, index: ChatIndex, chat: Chat): boolean {
  const latest = readCopy(userData, store.id, chat.id)?.latest;
  if (!latest?.files.every(({ kept }) => isComplete(userData, kept))) return false;
  const { entry, mark } = indexPartOf(chat, index, latest);
  return isDeepStrictEqual([stampOf(chat), entry, mark], [stampOf(latest), latest.entry, latest.mark]);
}

/** Brings a chat's copy up to date. The caller holds the write lock. */
export function takeCopy(userData: string, store: Store, index: ChatIndex, chat: Chat): void {
  if (isCopyCurrent(userData, store, index, chat)) return;
  const before = readCopy(userData, store.id, chat.id);
  const { title, lastMessageDate, ownTurns: turns = chat.turns } = chat;
  const latest: Version = {
    takenAt: Date.now(),
    title,
    lastMessageDate,
    turns,
    damaged: chat.damage.length > 0,
    files: chat.files.map((file) => keepFile(userData, store, file, before?.latest)),
    ...indexPartOf(chat, index, before?.latest),
  };
  writeCopy(userData, {
    id: chat.id,
    source: chat.source,
    storeId: store.id,
    folder: path.relative(userData, store.folder),
    project: store.project ?? chat.projectFolder ?? before?.project,
    latest,
    earlier: before ? versionsWorthKeeping(userData, before, latest) : [],
  });
}

function keepFile(userData: string, store: Store, file: ChatFile, latest: Version | undefined): KeptFile {
  const inStore = path.relative(store.folder, file.path);
  const name = (inStore.startsWith('..') ? path.basename(inStore) : inStore).replaceAll(path.sep, '/');
  const earlier = latest?.files.find((known) => known.name === name);
  if (earlier?.stamp === file.stamp && isComplete(userData, earlier.kept)) return earlier;

  const kept = withFiles((open) => {
    const source = open(file.path);
    const reused =
      earlier && isComplete(userData, earlier.kept) && hasOnlyGrown(earlier, file, source) ? earlier.kept : [];
    return [...reused, ...keepBytes(userData, source, sizeOf(reused))];
  });
  // What was checked and what was copied must be the same bytes, or a bad version could pass for a good one.
  if (describeFile(file.path)?.stamp !== file.stamp) throw new NotNowError(`${file.path} is being written. Try again.`);
  return { name, stamp: file.stamp, kept };
}

/** A log is only ever appended to or rewritten whole, so its first and last known parts tell which happened. */
function hasOnlyGrown({ name, kept }: KeptFile, file: ChatFile, source: ByteSource): boolean {
  const size = sizeOf(kept);
  const [first, last] = [kept[0], kept.at(-1)];
  const holds = (part: Part, start: number) => digestOf([readRange(source, start, start + part.size)]) === part.digest;
  if (!name.endsWith('.jsonl') || !first || !last || Math.min(file.size, source.size) <= size) return false;
  return holds(first, 0) && holds(last, size - last.size);
}

/** A worse version never replaces a better one: an earlier version stays until a sound one has all that it had. */
function versionsWorthKeeping(userData: string, before: Copy, version: Version): Version[] {
  const printsOf = (of: Version) => {
    const { chat, open } = readableVersion(userData, before, of);
    return SOURCES[before.source].writing!.prints(chat, open);
  };
  let prints: Prints | undefined;
  const isSuperseded = (earlier: Version): boolean => {
    if (earlier.turns === 0 || !earlier.files.every(({ kept }) => isComplete(userData, kept))) return true;
    if (version.damaged && !earlier.damaged) return false;
    // Turns that vanish through entries added to the log were undone by the user.
    if (extendsBytes(version, earlier)) return true;
    try {
      const { turns, undone } = (prints ??= printsOf(version));
      return contains(
        turns,
        printsOf(earlier).turns.filter(({ key }) => !undone.has(key)),
      );
    } catch {
      // What cannot be compared is kept.
      return false;
    }
  };
  const replaced = { ...before.latest, replacedAt: version.takenAt };
  return [replaced, ...before.earlier].filter((earlier) => !isSuperseded(earlier));
}

function extendsBytes(version: Version, earlier: Version): boolean {
  const startsWith = (kept: Kept, start: Kept) => start.every((part, n) => part.digest === kept[n]?.digest);
  const sameFiles = version.files.length === earlier.files.length;
  return (
    sameFiles &&
    earlier.files.every(
      ({ name, kept }, n) => version.files[n]?.name === name && startsWith(version.files[n].kept, kept),
    )
  );
}
