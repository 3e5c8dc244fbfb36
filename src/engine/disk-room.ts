import { existsSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { Halt } from '../core/halt.ts';
import type { Run } from './run.ts';

const LEAST_FREE_BYTES = 2 * 2 ** 20;

/** On a full disk every write and check fails, and no repair could help. */
export function requireRoom(run: Run): void {
  const halt = lackOfRoom(run);
  if (halt) throw halt;
}

export function lackOfRoom({ folder, places, repository }: Run): Halt | undefined {
  const full = [folder.path, places.root, repository.commonDir, tmpdir()].find(isFull);
  return full === undefined ? undefined : new Halt('disk-full', `The disk is full: no space is left for ${full}`);
}

function isFull(path: string): boolean {
  if (!existsSync(path)) return false;
  const { bavail, bsize, blocks } = statfsSync(path);
  // Some network file systems report no size at all.
  return blocks > 0 && bavail * bsize < LEAST_FREE_BYTES;
}
