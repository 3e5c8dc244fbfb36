import { LoopError } from '../core/errors.ts';
import { rebased } from '../core/resuming.ts';
import type { RunState } from '../core/state.ts';
import { listSome, oneLine, plural } from '../core/text.ts';
import { holdsSecret } from '../gates/audits.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { apply, type Taken } from '../workspace/apply.ts';
import { type FileText, readFiles } from '../workspace/contents.ts';
import { type CountedChange, changesBetween, type Range, streamDiff } from '../workspace/diffs.ts';
import { merge, type Refusal } from '../workspace/merge.ts';
import { update } from '../workspace/replay.ts';
import { Repository } from '../workspace/repository.ts';
import { captureStartingPoint } from '../workspace/starting-point.ts';
import type { Conflict } from '../workspace/three-way.ts';
import { copiesFor } from './site.ts';
import { moveRun, refuseIfDiscarded, withStored } from './stored.ts';
import { commitUserEdits, unrecordedEdits } from './user-edits.ts';

/** Brings the run's own changes into the user's files. Returns what to tell them. A conflict rejects, having changed nothing. */
export function applyRun(folder: RunFolder): Promise<string> {
  return take(folder, 'applied', async (repository, state) =>
    apply(repository, { base: await heldBase(repository, state), head: state.head.commit }),
  );
}

/** After a `continue`, the user's files may have the earlier part already, and the rest builds on that. */
async function heldBase(repository: Repository, { base, head, delivered }: RunState): Promise<string> {
  if (!delivered || delivered === head.commit || !(await repository.isAncestor(delivered, head.commit)))
    return base.commit;
  const again = await apply(repository, { base: base.commit, head: delivered }, { isTrial: true });
  return again.outcome === 'taken' && again.paths.length > 0 ? base.commit : delivered;
}

/** Merges the run's own commits into the user's branch, with the user's own git configuration. */
export function mergeRun(folder: RunFolder): Promise<string> {
  return take(folder, 'merged', (repository, state) =>
    merge(repository, {
      ...rangeOf(state),
      delivered: state.delivered,
      message: `Merge ${state.branch}: ${oneLine(state.goal, 100)}`,
    }),
  );
}

function take(
  folder: RunFolder,
  how: 'applied' | 'merged',
  bring: (repository: Repository, state: RunState) => Promise<Taken | Conflict | Refusal>,
): Promise<string> {
  return withStored(folder, async ({ state, repository, worktree, save }) => {
    refuseIfDiscarded(state);
    if (state.head.tree === state.base.tree) throw new LoopError('input', `Run ${state.runId} has changed nothing.`);
    const result = await bring(repository, state);
    if (result.outcome === 'refused') throw new LoopError('failure', result.reason);
    if (result.outcome === 'conflict') throw conflict(result, state);
    await save({ ...state, taken: { how, commit: state.head.commit }, delivered: state.head.commit });

    const unchecked = await unrecordedEdits(worktree, state);
    const isComplete = state.ending?.cause === 'complete';
    const sentences = [
      result.paths.length > 0
        ? `${how === 'applied' ? 'Applied' : 'Merged'} changes to ${plural(result.paths.length, 'file')}.`
        : 'Your files had these changes already.',
      !isComplete && 'The run is not complete, so this work is not verified.',
      isComplete && result.differences.length === 0 && 'The outcome is the very tree that Loop checked.',
      isComplete &&
        result.differences.length > 0 &&
        `The outcome differs from the tree that Loop checked, in ${listSome(result.differences)}. Run your checks.`,
      unchecked.length > 0 && `Edits in the worktree that Loop has not checked were left out: ${listSome(unchecked)}.`,
    ];
    return sentences.filter(Boolean).join(' ');
  });
}

/** Replays the run's commits on what the user has now. The next resume verifies them there. False: nothing has moved. */
export function updateRun(folder: RunFolder): Promise<boolean> {
  return withStored(folder, async (stored) => {
    const { state, repository, worktree } = stored;
    refuseIfDiscarded(state);
    if (!state.parked || state.ending?.cause === 'plan-only') {
      throw new LoopError('input', `Run ${state.runId} is in the middle of its work. Resume it first.`);
    }
    const { origin, base } = await captureStartingPoint(repository, {
      holdsSecret,
      copy: copiesFor(state.settings.copy, state.folder),
    });
    if (base.tree === state.base.tree) return false;
    await worktree.ensure(state.head.commit);
    const edited = await commitUserEdits(repository, worktree, state);
    const result = await update(repository, {
      base: state.base.commit,
      head: edited.commit,
      delivered: state.delivered,
      onto: base.commit,
      also: state.redBase?.commit,
    });
    if (result.outcome === 'conflict') throw conflict(result, state);
    if (result.head.tree === base.tree && state.head.tree !== state.base.tree) {
      throw new LoopError('input', "Your checkout has all of this run's changes already.");
    }
    const next = rebased({ ...state, head: edited }, { origin, base, head: result.head, redBase: result.also });
    await moveRun(stored, { ...next, ending: { cause: 'rewound', reason: 'Updated, and not yet verified again' } });
    return true;
  });
}

function conflict({ paths }: Conflict, { worktree }: RunState): LoopError {
  const advice = `Nothing was changed. Set your own edits aside, or commit them, merge your branch with git in ${worktree}, and update the run.`;
  return new LoopError('failure', `There is a conflict with your changes in ${listSome(paths, 10)}. ${advice}`);
}

/** The run's own changes, without the work that the user carried in. It needs no lock, so it works on a live run. */
export async function changesOf(folder: RunFolder): Promise<{
  range: Range;
  files(): Promise<CountedChange[]>;
  patch(): AsyncIterable<Uint8Array>;
  read(commit: string, path: string): Promise<FileText>;
}> {
  const repository = await Repository.open(folder.checkout, folder.runId);
  const range = rangeOf(folder.load());
  return {
    range,
    files: () => changesBetween(repository, range),
    patch: () => streamDiff(repository, range),
    read: async (commit, path) => (await readFiles(repository, commit, [path])).get(path),
  };
}

function rangeOf({ base, head }: RunState): Range {
  return { base: base.commit, head: head.commit };
}
