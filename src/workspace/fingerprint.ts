import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { unique } from '../core/text.ts';
import { lstatIfPresent } from './disk.ts';
import type { Repository } from './repository.ts';
import { listUncommitted } from './uncommitted.ts';

/** Enough of the user's checkout to tell later whether it has changed. It survives JSON. */
export interface Fingerprint {
  head: string | null;
  /** Each uncommitted path, with its size and time. */
  files: [path: string, stamp: string][];
}

export async function takeFingerprint(repository: Repository, signal?: AbortSignal): Promise<Fingerprint> {
  // With no core to spare, git's many threads would only hold up the commit that is being made beside this.
  const config = availableParallelism() <= 2 ? ['core.preloadIndex=false'] : [];
  const { head, changes } = await listUncommitted(repository.git.with({ signal, config }));
  return {
    head,
    files: changes.map(({ path }) => {
      const stats = lstatIfPresent(join(repository.root, path));
      return [path, stats ? `${stats.size} ${stats.mtimeMs} ${stats.mode}` : 'deleted'];
    }),
  };
}

export function compareFingerprints(before: Fingerprint, after: Fingerprint): { headMoved: boolean; paths: string[] } {
  const [old, now] = [new Map(before.files), new Map(after.files)];
  const paths = unique([...old.keys(), ...now.keys()]).filter((path) => old.get(path) !== now.get(path));
  return { headMoved: before.head !== after.head, paths: paths.sort() };
}
