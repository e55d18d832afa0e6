import { digestOf } from '../../storage/files';

/** The id for a second copy of a chat. It is always the same, so that a second run finds the first one's fork. */
export function forkId(id: string): string {
  return digestOf([id]).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}
