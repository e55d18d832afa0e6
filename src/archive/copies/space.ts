import fs from 'node:fs';
import path from 'node:path';
import { MEGABYTE } from '../../model/limits';
import { asNumber } from '../../model/values';
import { clearStrayFiles } from '../../storage/atomic-write';
import { describeFile, namesIn, readText, unlessMissing } from '../../storage/files';
import { ownPath } from '../../storage/own-data';
import { readSetting } from '../../storage/user-settings';
import { partPath, vaultPath } from '../../storage/vault';

const DEFAULT_BUDGET_MB = 1024;

export function budgetOf(userData: string): number {
  const megabytes = asNumber(readSetting(path.join(userData, 'User'), 'chatRescue.storageBudget'));
  return (megabytes !== undefined && megabytes > 0 ? megabytes : DEFAULT_BUDGET_MB) * MEGABYTE;
}

function filesBelow(folder: string): string[] {
  const entries = unlessMissing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) =>
    entry.isDirectory() ? filesBelow(path.join(folder, entry.name)) : path.join(folder, entry.name),
  );
}

export function bytesBelow(folder: string): number {
  return filesBelow(folder).reduce((bytes, file) => bytes + (describeFile(file)?.size ?? 0), 0);
}

export function usedBytes(userData: string): number {
  return bytesBelow(vaultPath(userData, 'parts'));
}

/**
 * Which record needs which part of the vault. Digests are found as text, so a record that is corrupt, or of a later
 * version, still holds on to its parts. Only for use under the write lock.
 */
export class Ledger {
  /** The bytes of all parts that some record needs. */
  used = 0;
  private readonly needs = new Map<string, ReadonlySet<string>>();
  private readonly holders = new Map<string, number>();

  constructor(private readonly userData: string) {
    for (const file of [
      vaultPath(userData, 'copies'),
      vaultPath(userData, 'journal'),
      ownPath(userData, 'pending'),
    ].flatMap(filesBelow)) {
      const digests = new Set(
        Array.from((readText(file) ?? '').matchAll(/"digest":\s*"([\da-f]{64})"/g), (match) => match[1]!),
      );
      this.needs.set(file, digests);
      for (const digest of digests) this.holders.set(digest, (this.holders.get(digest) ?? 0) + 1);
    }
    clearStrayFiles(vaultPath(userData, 'parts'));
    for (const name of namesIn(vaultPath(userData, 'parts')).filter((name) => name.endsWith('.gz'))) {
      const digest = path.basename(name, '.gz');
      if (this.holders.has(digest)) this.used += this.sizeOf(digest);
      else fs.rmSync(partPath(userData, digest), { force: true });
    }
  }

  /** Removes a record or a folder of records, and then the parts that only they needed. */
  remove(target: string): void {
    const files = this.needs.has(target) ? [target] : filesBelow(target);
    fs.rmSync(target, { recursive: true, force: true });
    for (const digest of files.flatMap((file) => [...(this.needs.get(file) ?? [])])) {
      const holders = (this.holders.get(digest) ?? 1) - 1;
      this.holders.set(digest, holders);
      if (holders > 0) continue;
      this.used -= this.sizeOf(digest);
      fs.rmSync(partPath(this.userData, digest), { force: true });
    }
    for (const file of files) this.needs.delete(file);
  }

  private sizeOf(digest: string): number {
    return describeFile(partPath(this.userData, digest))?.size ?? 0;
  }
}

/** Returns the bytes that are still in use. */
export function freeUnusedParts(userData: string): number {
  return new Ledger(userData).used;
}
