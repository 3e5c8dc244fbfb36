import { LoopError } from '../core/errors.ts';
import { rewound } from '../core/resuming.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { keepSavepoint, savepointsOf } from '../store/savepoints.ts';
import { moveRun, refuseIfDiscarded, withStored } from './stored.ts';
import { setAside } from './user-edits.ts';

/** Rewinds code and state to a savepoint. Returns the savepoint that undoes this, and what became of loose edits. */
export function unwindRun(folder: RunFolder, id: number): Promise<{ undo: number; aside?: string }> {
  return withStored(folder, async (stored) => {
    const { state, repository, worktree } = stored;
    refuseIfDiscarded(state);
    if (state.ending?.cause === 'plan-only')
      throw new LoopError('input', 'This run has only a plan, so there is nothing to rewind.');
    const target = savepointsOf(folder).find((savepoint) => savepoint.id === id);
    if (!target)
      throw new LoopError('input', `Run ${state.runId} has no savepoint ${id}. See them with: loop-cursor savepoints`);

    await worktree.ensure(state.head.commit);
    const aside = await setAside(repository, worktree, state);
    await repository.keep('tip', state.head.commit);
    // An id of its own, since the state at the start of this step has one already.
    const undo = { ...state, serial: state.serial + 1 };
    keepSavepoint(folder, undo);
    const next = rewound(undo, target.state, id);
    await moveRun(stored, next);
    return { undo: undo.serial, aside };
  });
}
