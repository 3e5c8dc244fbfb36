import { join } from 'node:path';
import { restoreOverlay } from '../agents/overlay.ts';
import { LoopError } from '../core/errors.ts';
import type { RunState } from '../core/state.ts';
import { hasBranch } from '../core/summary.ts';
import { takeLock } from '../store/lock.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { endStrays } from '../system/process-tree.ts';
import { Checkout } from '../workspace/checkout.ts';
import { Repository } from '../workspace/repository.ts';
import { asInterrupted } from './handle.ts';
import { type Places, placesOf } from './places.ts';
import { writeReport } from './report.ts';
import { copiesFor } from './site.ts';

/** A run that nobody is running, held for one operation. */
export interface Stored {
  folder: RunFolder;
  state: RunState;
  places: Places;
  repository: Repository;
  worktree: Checkout;
  clean: Checkout;
  /** The agent's working folder. */
  cwd: string;
  save(state: RunState): Promise<void>;
}

/** Rejects while the run is live. What a dead owner left running or lying in the worktree is cleared first. */
export async function withStored<T>(folder: RunFolder, use: (stored: Stored) => T | Promise<T>): Promise<T> {
  const repository = await Repository.open(folder.checkout, folder.runId);
  const lock = await takeLock(folder);
  try {
    const state = asInterrupted(folder.load());
    const places = placesOf(folder, state);
    await endStrays(folder.runId);
    await restoreOverlay(places.scratch);
    const copy = copiesFor(state.settings.copy, state.folder);
    return await use({
      folder,
      state,
      places,
      repository,
      worktree: new Checkout(repository, {
        path: places.worktree,
        // A run that has given its branch up must not touch the name, which another may have taken.
        branch: hasBranch(state) ? state.branch : undefined,
        copy,
      }),
      clean: new Checkout(repository, { path: places.clean }),
      cwd: join(places.worktree, state.folder),
      save(next) {
        folder.save(next);
        return writeReport(folder, next);
      },
    });
  } finally {
    lock.release();
  }
}

/** Brings state and files to `next`. It is not parked until the files have followed, so a resume mends a crash between the two. */
export async function moveRun({ worktree, save }: Stored, next: RunState): Promise<void> {
  await save({ ...next, parked: false });
  await worktree.moveTo(next.head.commit);
  await save({ ...next, parked: true });
}

export function refuseIfDiscarded(state: RunState): void {
  if (state.taken?.how !== 'discarded') return;
  throw new LoopError(
    'input',
    `Run ${state.runId} was discarded. Its commits are kept under refs/loop/${state.runId}/.`,
  );
}
