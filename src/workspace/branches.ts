import { resolve } from 'node:path';
import { LoopError } from '../core/errors.ts';
import type { Snapshot } from '../core/state.ts';
import { gitFailure } from './git.ts';
import type { Repository } from './repository.ts';

const MAX_SLUG_LENGTH = 40;
const MAX_LOST_RACES = 20;

/**
 * Creates a branch at `commit`, named after `title`, and returns its name: `loop/<slug>`, with a number if that is
 * taken, or `loop-<slug>` where a branch `loop` is in the way. Asked again, it returns the run's earlier claim.
 */
export async function claimBranch(repository: Repository, title: string, commit: string): Promise<string> {
  const claims = claimsOf(repository);
  const refs = (await repository.git.run(['for-each-ref', '--format=%(refname)', 'refs/heads/', claims])).split('\n');
  const earlier = refs.find((ref) => ref.startsWith(claims))?.slice(claims.length);
  if (earlier) return earlier;

  // Some file systems ignore case.
  const taken = refs.map((ref) => ref.toLowerCase());
  const stem = `loop${taken.includes('refs/heads/loop') ? '-' : '/'}${slugOf(title)}`;
  for (let number = 1, lostRaces = 0; ; number++) {
    const branch = number === 1 ? stem : `${stem}-${number}`;
    if (taken.some((ref) => `${ref}/`.startsWith(`refs/heads/${branch}/`))) continue;
    const args = ['update-ref', '--stdin'];
    const transaction = `create refs/heads/${branch} ${commit}\ncreate ${claims}${branch} ${commit}\n`;
    const { ok, stderr } = await repository.git.attempt(args, transaction);
    if (ok) return branch;
    if (++lostRaces > MAX_LOST_RACES) throw gitFailure(args, stderr);
  }
}

export async function claimedBranch(repository: Repository): Promise<string | undefined> {
  const claims = claimsOf(repository);
  const ref = await repository.git.run(['for-each-ref', '--count=1', '--format=%(refname)', claims]);
  return ref.slice(claims.length) || undefined;
}

/** Gives up the claim on a branch that has been deleted, so that `claimBranch` looks for a free name again. */
export function releaseBranch(repository: Repository, branch: string): Promise<void> {
  return repository.updateOwnRef(claimsOf(repository) + branch, null);
}

function claimsOf({ runId }: Repository): string {
  return `refs/loop/${runId}/branch/`;
}

/** The branch's tip, if that is the commit which this step made on this parent. */
export async function findStepCommit(
  repository: Repository,
  { branch, parent, stepId }: { branch: string; parent: string; stepId: string },
): Promise<Snapshot | null> {
  const format = '--format=%x00%H%x00%T%x00%P%x00%B';
  const { stdout } = await repository.git.attempt(['rev-list', '-1', format, `refs/heads/${branch}`, '--']);
  const [, commit, tree, parents, message] = stdout.split('\0');
  const isStep = parents === parent && message?.trimEnd().endsWith(`\n${stepTrailer(stepId)}`);
  return isStep && commit && tree ? { commit, tree } : null;
}

export function stepTrailer(stepId: string): string {
  return `Loop-Step: ${stepId}`;
}

/** Moving or deleting a branch that the user has checked out would change their HEAD. */
export async function refuseIfCheckedOut(repository: Repository, branch: string, ownFolder: string): Promise<void> {
  const listing = await repository.git.run(['worktree', 'list', '--porcelain']);
  for (const [, folder = '', ref] of listing.matchAll(
    /^worktree ([^]+?)\n(?:bare|HEAD \w+\n(?:branch (.+)|detached))/gm,
  )) {
    if (ref === `refs/heads/${branch}` && resolve(folder) !== ownFolder) {
      throw new LoopError('input', `The branch ${branch} is checked out in ${folder}. Switch to another one there.`);
    }
  }
}

function slugOf(title: string): string {
  const unaccented = title.slice(0, 200).normalize('NFKD').replace(/\p{M}/gu, '');
  const slug = (unaccented.toLowerCase().match(/[a-z0-9]+/g) ?? ['goal']).join('-');
  const short = slug.length > MAX_SLUG_LENGTH ? slug.slice(0, MAX_SLUG_LENGTH + 1).replace(/-[^-]*$/, '') : slug;
  // A branch is a file, and Windows keeps these names for devices.
  return /^(con|prn|aux|nul|com\d|lpt\d)$/.test(short) ? `${short}-goal` : short;
}
