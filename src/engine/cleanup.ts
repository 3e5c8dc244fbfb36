import { existsSync, statSync } from 'node:fs';
import { removeSdkData } from '../agents/cursor/sdk-data.ts';
import { restoreOverlay } from '../agents/overlay.ts';
import { statusOf } from '../core/summary.ts';
import { listSome } from '../core/text.ts';
import { holdsSecret } from '../gates/audits.ts';
import { takeLock } from '../store/lock.ts';
import { RunFolder } from '../store/run-folder.ts';
import { loadIfReadable } from '../store/runs.ts';
import { namesIn } from '../system/files.ts';
import { projectWorktreesFolder } from '../system/paths.ts';
import { claimedBranch } from '../workspace/branches.ts';
import { Checkout } from '../workspace/checkout.ts';
import { removeAll } from '../workspace/disk.ts';
import { Repository } from '../workspace/repository.ts';
import { undoEndedSetups } from '../workspace/setup-guard.ts';
import { currentState } from './handle.ts';
import { placesOf } from './places.ts';
import { type Stored, withStored } from './stored.ts';

const DAY_MS = 24 * 3_600_000;

/** Removes the run's branch, checkouts and transcripts. Its commits and any loose work are pinned first; its report stays. */
export function discardRun(folder: RunFolder): Promise<string> {
  return withStored(folder, async (stored) => {
    const { state, save } = stored;
    const { pinned, withheld } = await removeCheckouts(stored, true);
    const ending = statusOf(state) === 'paused' ? { cause: 'stopped' as const, reason: 'Discarded' } : state.ending;
    await save({ ...state, ending, taken: { how: 'discarded', commit: state.head.commit } });
    const kept = pinned.length > 0 ? ` Its work is kept at ${pinned.join(' and ')}.` : '';
    return `Discarded run ${state.runId}.${kept}${withheld.length > 0 ? ` Not kept, since it holds a secret: ${listSome(withheld)}.` : ''}`;
  });
}

/** Clears what a crash left: the lock, processes, hook files, setup's traces and the clean checkout. The run can still resume. */
export function resetRun(folder: RunFolder): Promise<void> {
  return withStored(folder, async ({ state, repository, clean, save }) => {
    await undoEndedSetups(repository);
    await clean.remove({ holdsSecret });
    await save(state);
  });
}

/** Runs whose owner died. */
export async function crashedRuns(checkout: string): Promise<RunFolder[]> {
  const unended = runsWithWorktrees(checkout).filter((folder) => loadIfReadable(folder)?.ending === null);
  const states = await Promise.all(unended.map(currentState));
  return unended.filter((_, index) => states[index]?.ending);
}

/** Their branches stay, and a resume makes the worktree again. */
export async function clearOldWorktrees(checkout: string, keepDays: number): Promise<void> {
  for (const folder of runsWithWorktrees(checkout)) {
    try {
      const isStored = folder.has('state.json');
      const { mtimeMs } = statSync(isStored ? folder.file('state.json') : placesOf(folder).root);
      if (Date.now() - mtimeMs < keepDays * DAY_MS) continue;
      await (isStored ? withStored(folder, (stored) => removeCheckouts(stored, false)) : removeOrphan(folder));
    } catch {
      // It is in use, damaged or undeletable, which is no concern of the run that is starting.
    }
  }
}

function runsWithWorktrees(checkout: string): RunFolder[] {
  return namesIn(projectWorktreesFolder(checkout)).map((name) => new RunFolder(checkout, name));
}

/** For a run whose stored state has gone, as after `git clean -x`. Only a folder that a run has claimed a branch for is touched. */
async function removeOrphan(folder: RunFolder): Promise<void> {
  const repository = await Repository.open(folder.checkout, folder.runId);
  const branch = await claimedBranch(repository);
  if (branch === undefined) return;
  const places = placesOf(folder);
  const lock = await takeLock(folder);
  try {
    await restoreOverlay(places.scratch);
    await new Checkout(repository, { path: places.worktree, branch }).remove({ holdsSecret });
    await new Checkout(repository, { path: places.clean }).remove({ holdsSecret });
    await removeSdkData({ worktree: places.worktree, cwd: places.worktree });
    await removeAll(places.root);
  } finally {
    lock.release();
  }
}

async function removeCheckouts(
  { state, worktree, clean, places, cwd }: Stored,
  deleteBranch: boolean,
): Promise<{ pinned: string[]; withheld: string[] }> {
  if (!state.parked && existsSync(worktree.path)) {
    // The tip may be a killed agent's own commit, with a secret in it. As loose files, its work is searched before it is pinned.
    await worktree.ensure(state.head.commit);
    await worktree.commit({ parent: state.head.commit, paths: [], message: '', stepId: '' });
  }
  const removed = await worktree.remove({ holdsSecret, deleteBranch });
  await clean.remove({ holdsSecret });
  await removeSdkData({ worktree: places.worktree, cwd });
  await removeAll(places.root);
  return removed;
}
