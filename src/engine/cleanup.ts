import { existsSync, statSync } from 'node:fs';
import { removeSdkData } from '../agents/cursor/sdk-data.ts';
import { LoopError } from '../core/errors.ts';
import { statusOf } from '../core/summary.ts';
import { listSome } from '../core/text.ts';
import { holdsSecret } from '../gates/audits.ts';
import { RunFolder } from '../store/run-folder.ts';
import { namesIn } from '../system/files.ts';
import { projectWorktreesFolder } from '../system/paths.ts';
import { removeAll } from '../workspace/disk.ts';
import { undoEndedSetups } from '../workspace/setup-guard.ts';
import { currentState } from './handle.ts';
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

/** The runs of a checkout that have a worktree, with when each last did anything. */
function runsWithWorktrees(checkout: string): { folder: RunFolder; idleMs: number }[] {
  return namesIn(projectWorktreesFolder(checkout)).flatMap((name) => {
    const folder = new RunFolder(checkout, name);
    const saved = statSync(folder.file('state.json'), { throwIfNoEntry: false });
    return saved ? [{ folder, idleMs: Date.now() - saved.mtimeMs }] : [];
  });
}

/** Runs whose owner died. */
export async function crashedRuns(checkout: string): Promise<RunFolder[]> {
  const unended = runsWithWorktrees(checkout).filter(({ folder }) => !folder.load().ending);
  const states = await Promise.all(unended.map(({ folder }) => currentState(folder)));
  return unended.filter((_, index) => states[index]?.ending).map(({ folder }) => folder);
}

/** Their branches stay, and a resume makes the worktree again. */
export async function clearOldWorktrees(checkout: string, keepDays: number): Promise<void> {
  for (const { folder, idleMs } of runsWithWorktrees(checkout)) {
    if (idleMs < keepDays * DAY_MS) continue;
    await withStored(folder, (stored) => removeCheckouts(stored, false)).catch((error: unknown) => {
      // It is in use or damaged, which is no concern of the run that is starting.
      if (!(error instanceof LoopError)) throw error;
    });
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
