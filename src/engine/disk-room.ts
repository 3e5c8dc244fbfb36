import { existsSync, statfsSync } from 'node:fs';
import { Halt } from '../core/halt.ts';
import type { Run } from './run.ts';

const LEAST_FREE_BYTES = 2 * 2 ** 20;

/** On a full disk every check fails, and no repair could help. */
export function requireRoom({ folder, places }: Run): void {
  for (const path of [folder.path, places.root].filter((one) => existsSync(one))) {
    const { bavail, bsize, blocks } = statfsSync(path);
    // Some network file systems report no size at all.
    if (blocks > 0 && bavail * bsize < LEAST_FREE_BYTES)
      throw new Halt('disk-full', `The disk is full: no space is left for ${path}`);
  }
}
