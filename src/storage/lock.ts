import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { NotNowError } from '../model/errors';
import { whileBusy } from './atomic-write';
import { describeFile, namesIn } from './files';
import { makePrivateFolder, ownPath } from './own-data';
import { isAlive } from './processes';
import { loadCrypto } from './on-demand';

const WRITER_PATIENCE_MS = 45_000;
const RETRY_MS = 40;
const BOOT_TIME_MARGIN_MS = 60_000;

/** Our own claims that are over but whose file is still there. */
const released = new Set<string>();

function removeClaim(folder: string, claim: string): void {
  try {
    whileBusy(() => fs.rmSync(path.join(folder, claim), { force: true }));
    released.delete(claim);
  } catch {
    // It is tried again at the next look at the locks, and counts for nothing once its process has ended.
  }
}

/**
 * Takes a lock and returns its release, or undefined if another holds it.
 *
 * Each contender makes a file named after its process, then looks for rivals. No one ever takes over another's file,
 * so a killed holder frees the lock at once and without a race. Libraries that go by a file's age do neither.
 */
function tryLock(userData: string, name: string): (() => void) | undefined {
  const folder = ownPath(userData, 'locks');
  const own = `${name}.${process.pid}.${loadCrypto().randomUUID()}`;
  const release = () => {
    released.add(own);
    removeClaim(folder, own);
  };
  makePrivateFolder(folder);
  fs.writeFileSync(path.join(folder, own), '');
  if (heldLocks(folder).every((claim) => claim === own || !claim.startsWith(`${name}.`))) return release;
  release();
  return undefined;
}

export function isLocked(userData: string, name: string): boolean {
  return heldLocks(ownPath(userData, 'locks')).some((claim) => claim.startsWith(`${name}.`));
}

function heldLocks(folder: string): string[] {
  const boot = Date.now() - os.uptime() * 1000 - BOOT_TIME_MARGIN_MS;
  return namesIn(folder).filter((claim) => {
    const file = path.join(folder, claim);
    // Process ids start over after a reboot.
    const isHeld =
      !released.has(claim) && isAlive(Number(claim.split('.')[1])) && (describeFile(file)?.modified ?? 0) > boot;
    if (!isHeld) removeClaim(folder, claim);
    return isHeld;
  });
}

/** Contenders that meet both step back, so each tries again after a wait of its own. */
export async function acquireLock(
  userData: string,
  name: string,
  patienceMs: number,
): Promise<(() => void) | undefined> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    const release = tryLock(userData, name);
    if (release || performance.now() > deadline) return release;
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
}

/** Runs `work` as the only writer in this user-data folder, across windows, helpers and command lines. */
export function withWriteLock<T>(userData: string, work: () => T | Promise<T>): Promise<T> {
  return withLock(userData, 'write', work);
}

export async function withLock<T>(userData: string, name: string, work: () => T | Promise<T>): Promise<T> {
  const release = await acquireLock(userData, name, WRITER_PATIENCE_MS);
  if (!release) throw new NotNowError('Another Chat Rescue is writing here. Try again when it is done.');
  try {
    return await work();
  } finally {
    release();
  }
}
