import fs from 'node:fs';
import type { ChatFile } from '../model/chat';
import { describeFile, fileOf, unlessMissing } from '../storage/files';

/** A file that a folder lists. A broken link is kept, so that reading it can say what is wrong. */
export function listedFile(path: string): ChatFile[] {
  try {
    const file = describeFile(path);
    if (file) return [file];
  } catch {
    // A link that leads in a circle, or to somewhere forbidden.
  }
  const link = unlessMissing(() => fs.lstatSync(path));
  return link ? [fileOf(path, link)] : [];
}
