import type { RunState, Snapshot } from '../core/state.ts';
import { holdsSecret } from '../gates/audits.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { pathsOf } from '../workspace/diffs.ts';
import type { Repository } from '../workspace/repository.ts';
import { findSecrets } from '../workspace/secrets.ts';
import { stepIdOf } from './run.ts';
import { isAmong } from './site.ts';

/** Takes in what the user did in a parked worktree: their commits as they are, and their edits as one more. */
export async function commitUserEdits(repository: Repository, checkout: Checkout, state: RunState): Promise<Snapshot> {
  const tip = await repository.find(`refs/heads/${state.branch}`);
  const hasMoved = tip !== null && tip.commit !== state.head.commit;
  const isAhead = hasMoved && (await repository.isAncestor(state.head.commit, tip.commit));
  if (isAhead) await checkout.ensure(tip.commit);
  else if (hasMoved) await repository.keep('tip', tip.commit);
  const parent = (isAhead ? tip : state.head).commit;
  const paths = await looseEdits(repository, checkout, state, parent);
  return checkout.commit({
    parent,
    paths,
    message: '[loop] Your edits in the worktree',
    stepId: `${stepIdOf(state)}-edits`,
  });
}

/** Pins whatever the worktree and its branch hold beyond the head, before they are moved. */
export async function setAside(repository: Repository, checkout: Checkout, state: RunState): Promise<void> {
  const tip = await repository.find(`refs/heads/${state.branch}`);
  // After a kill the tip may be the agent's own commit, which no audit has searched for secrets. Its files are pinned below.
  if (tip && state.parked) await repository.keep('tip', tip.commit);
  const paths = await looseEdits(repository, checkout, state, state.head.commit);
  if (paths.length > 0) await checkout.pin(`aside-${Date.now()}`, paths);
}

async function looseEdits(
  repository: Repository,
  checkout: Checkout,
  state: RunState,
  commit: string,
): Promise<string[]> {
  const changes = (await checkout.changes()).filter(
    ({ path, status }) => status !== 'added' || !isAmong(path, state.leftovers),
  );
  const secrets = await findSecrets(repository, { commit, folder: checkout.path, changes, holdsSecret });
  return pathsOf(changes).filter((path) => !secrets.has(path));
}
