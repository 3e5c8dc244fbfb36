import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { clipMiddle, listSome, printable, unique } from '../core/text.ts';
import { findObstacles, type Taken } from './apply.ts';
import { diffTrees, pathsOf } from './diffs.ts';
import { replay, stillToTake, type Work } from './replay.ts';
import type { Repository } from './repository.ts';
import { type Conflict, mergeTrees } from './three-way.ts';
import { listUncommitted } from './uncommitted.ts';
import { OPERATION_FILES } from './worktree-record.ts';

export interface Refusal {
  outcome: 'refused';
  reason: string;
}

/**
 * Merges Loop's own commits into the user's current branch, with their hooks, signing, identity and `merge.ff`.
 * `message` is for a merge commit. Unless the result is taken, everything stays as it was.
 */
export async function merge(
  repository: Repository,
  { message, ...work }: Work & { message: string },
  signal?: AbortSignal,
): Promise<Taken | Conflict | Refusal> {
  const git = repository.git.with({ signal });
  const gitDir = await git.run(['rev-parse', '--absolute-git-dir']);
  if (OPERATION_FILES.some((name) => existsSync(join(gitDir, name)))) {
    return refusal('A merge, rebase or cherry-pick is under way in your checkout. Finish or abort it first.');
  }
  const plan = await planMerge(repository, work, signal);
  if (plan.outcome === 'conflict') return plan;

  const changes = await diffTrees(git, plan.before, plan.after);
  const uncommitted = new Set(pathsOf((await listUncommitted(git)).changes));
  const overlap = pathsOf(changes).filter((path) => uncommitted.has(path));
  const inTheWay = unique([...overlap, ...findObstacles(git.folder, changes)]);
  if (inTheWay.length > 0) {
    return refusal(`The merge would overwrite your uncommitted ${listSome(inTheWay)}. Commit first, or use apply.`);
  }

  if (plan.source !== undefined) {
    signal?.throwIfAborted();
    const user = repository.git.with({ asUser: true });
    const options = ['--commit', '--no-squash', '--no-edit', '--no-autostash', '-m', printable(message)];
    try {
      const { ok, stdout, stderr } = await user.attempt(['merge', ...options, plan.source]);
      if (!ok) return refusal(`Git refused the merge: ${clipMiddle(printable(stderr || stdout).trim(), 1500)}`);
    } finally {
      // A hook or the signer that says no leaves the merge half done.
      if (existsSync(join(gitDir, 'MERGE_HEAD'))) await user.run(['merge', '--abort']);
    }
  }
  const outcome = (await repository.find('HEAD'))?.tree ?? plan.after;
  return {
    outcome: 'taken',
    paths: pathsOf(changes),
    differences: pathsOf(await diffTrees(repository.git, work.head, outcome)),
  };
}

interface Plan {
  outcome: 'planned';
  /** The commit to merge. Undefined: the user has it all already. */
  source: string | undefined;
  /** The trees of the user's HEAD. */
  before: string;
  after: string;
}

async function planMerge(repository: Repository, work: Work, signal?: AbortSignal): Promise<Plan | Conflict> {
  const user = await repository.find('HEAD');
  const before = user?.tree ?? (await repository.emptyTree());
  const plan = (source: string | undefined, after: string): Plan => ({ outcome: 'planned', source, before, after });
  const { base, head } = user ? await stillToTake(repository, work, user) : work;
  if (user && (await repository.isAncestor(head, user.commit))) return plan(undefined, before);

  if (user && (await repository.isAncestor(base, user.commit))) {
    const git = repository.git.with({ signal });
    // Later than `base` if an earlier head of this run has been merged.
    const fork = await git.run(['merge-base', user.commit, head]);
    const merged = await mergeTrees(git, repository.commonDir, { base: fork, ours: before, theirs: head });
    return merged.outcome === 'conflict' ? merged : plan(head, merged.tree);
  }
  // The user's branch lacks `base`: it is their uncommitted work, on another branch, or was applied. None may come along.
  const replayed = await replay(repository, { base, head }, user, signal);
  if (replayed.outcome === 'conflict') return replayed;
  const { tip } = replayed;
  return tip && tip.commit !== user?.commit ? plan(tip.commit, tip.tree) : plan(undefined, before);
}

function refusal(reason: string): Refusal {
  return { outcome: 'refused', reason };
}
