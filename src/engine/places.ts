import { basename, dirname, isAbsolute, join } from 'node:path';
import type { RunState } from '../core/state.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { projectWorktreesFolder, WORKTREES } from '../system/paths.ts';

/** What a run keeps outside the project. Both checkouts bear the project's name, which some tools rely on. */
export interface Places {
  root: string;
  worktree: string;
  clean: string;
  scratch: string;
}

/** A stored path is believed only among Loop's worktrees, since whatever lies there is deleted in the end. */
export function placesOf(folder: RunFolder, state?: Pick<RunState, 'worktree'>): Places {
  const stored = state && dirname(dirname(state.worktree));
  const isOwn =
    state &&
    stored &&
    isAbsolute(stored) &&
    basename(stored) === folder.runId &&
    basename(dirname(dirname(stored))) === WORKTREES;
  const root = isOwn ? stored : join(projectWorktreesFolder(folder.checkout), folder.runId);
  const name = basename(isOwn ? state.worktree : folder.checkout) || 'project';
  return { root, worktree: join(root, 'work', name), clean: join(root, 'clean', name), scratch: join(root, 'scratch') };
}
