import type { Snapshot } from '../core/state.ts';
import type { Range } from './diffs.ts';
import type { Repository } from './repository.ts';
import { type Conflict, mergeTrees } from './three-way.ts';

/** A run's commits, and the one up to which the user took them before asking for more. */
export interface Work extends Range {
  delivered?: string | null;
}

export interface Updated {
  outcome: 'updated';
  base: Snapshot;
  head: Snapshot;
  /** The new version of `also`. Null if there was none, or it conflicts. */
  also: Snapshot | null;
}

/**
 * Replays Loop's commits on `onto`, and likewise `also`, another descendant of `base`. The old and new commits are
 * pinned, and no branch or file changes: move the worktree to the new head.
 */
export async function update(
  repository: Repository,
  { onto, also, ...work }: Work & { onto: string; also?: string },
  signal?: AbortSignal,
): Promise<Updated | Conflict> {
  const newBase = await repository.snapshot(onto);
  const { base, head } = work;
  // The two meet after `base` if the user has merged either into the other, perhaps to resolve a conflict.
  const { ok, stdout: fork } = await repository.git.attempt(['merge-base', onto, head]);
  const met = ok && !(await repository.isAncestor(fork, base)) ? fork : base;
  const newHead = await replay(
    repository,
    await stillToTake(repository, { ...work, base: met }, newBase),
    newBase,
    signal,
  );
  if (newHead.outcome === 'conflict') return newHead;
  const newAlso = also === undefined ? undefined : await replay(repository, { base, head: also }, newBase, signal);

  const [updatedHead, updatedAlso] = [newHead.tip, newAlso?.outcome === 'replayed' ? newAlso.tip : null];
  await repository.keep('before-update', head);
  if (also) await repository.keep('before-update', also);
  for (const made of [updatedHead, updatedAlso]) if (made) await repository.keep('updated', made.commit);
  return { outcome: 'updated', base: newBase, head: updatedHead ?? newBase, also: updatedAlso };
}

/** Leaves out the delivered commits if `user` has their changes, with which the later ones would seem to conflict. */
export async function stillToTake(
  repository: Repository,
  { base, head, delivered }: Work,
  user: Snapshot,
): Promise<Range> {
  const isBetween =
    delivered && (await repository.isAncestor(base, delivered)) && (await repository.isAncestor(delivered, head));
  if (!isBetween) return { base, head };
  const again = await mergeTrees(repository.git, repository.commonDir, { base, ours: user.tree, theirs: delivered });
  return { base: again.outcome === 'merged' && again.tree === user.tree ? delivered : base, head };
}

/**
 * Copies the commits of `range` onto `onto`, or with null onto nothing. Only the end result has to merge: a commit
 * that conflicts by itself is folded into the next, and one that adds nothing is left out.
 */
export async function replay(
  repository: Repository,
  { base, head }: Range,
  onto: Snapshot | null,
  signal?: AbortSignal,
): Promise<{ outcome: 'replayed'; tip: Snapshot | null } | Conflict> {
  if (onto?.commit === base) return { outcome: 'replayed', tip: await repository.snapshot(head) };
  const git = repository.git.with({ signal });
  const ours = onto?.tree ?? (await repository.emptyTree());
  const result = await mergeTrees(git, repository.commonDir, { base, ours, theirs: head });
  if (result.outcome === 'conflict') return result;
  if (result.tree === ours) return { outcome: 'replayed', tip: onto };

  const order = ['--first-parent', '--ancestry-path', '--reverse'];
  const log = await git.run(['rev-list', ...order, '--format=%B%x00', `${base}..${head}`, '--']);
  let tip = onto;
  for (const [, theirs = '', message = ''] of log.matchAll(/commit (\w+)\n([^\0]*)\0/g)) {
    const step = theirs === head ? result : await mergeTrees(git, repository.commonDir, { base, ours, theirs });
    if (step.outcome === 'conflict' || step.tree === (tip?.tree ?? ours)) continue;
    tip = await repository.createCommit(step.tree, tip?.commit ?? null, message);
  }
  return { outcome: 'replayed', tip };
}
