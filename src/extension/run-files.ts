import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { placesOf } from '../engine/places.ts';
import { isWithin } from '../system/paths.ts';
import type { Run } from './run.ts';
import { isTaken } from './view/traits.ts';

/** The file at `path`, if there is one and neither `..` nor a link takes it out of `folder`. */
export function fileWithin(folder: string, path: string): string | undefined {
  const file = join(folder, path);
  if (!existsSync(file) || !statSync(file).isFile()) return undefined;
  return isWithin(realpathSync.native(folder), realpathSync.native(file)) ? file : undefined;
}

export function worktreeOf({ folder, state }: Pick<Run, 'folder' | 'state'>): string {
  return placesOf(folder, state).worktree;
}

/** Where the user would edit the run's work: in their own checkout, once they have taken it. */
export function sourcesOf(run: Pick<Run, 'folder' | 'state'>): string {
  return isTaken(run.state) ? run.folder.checkout : worktreeOf(run);
}
