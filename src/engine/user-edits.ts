import { existsSync } from 'node:fs';
import { LoopError } from '../core/errors.ts';
import type { RunState, Snapshot } from '../core/state.ts';
import { listSome } from '../core/text.ts';
import { holdsSecret } from '../gates/audits.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { type Change, pathsOf } from '../workspace/diffs.ts';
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
  const { paths, secrets } = await looseEdits(repository, checkout, state, parent);
  if (secrets.length > 0) {
    // Left where it is, the next audit would take the whole edit for the agent's and drop it.
    throw new LoopError(
      'input',
      `Your edit to ${listSome(secrets)} in ${checkout.path} holds a secret. Take the secret out, or name the file in "copy".`,
    );
  }
  return checkout.commit({
    parent,
    paths,
    message: '[loop] Your edits in the worktree',
    stepId: `${stepIdOf(state)}-edits`,
  });
}

/** Pins whatever the worktree and its branch hold beyond the head, before they are moved. Returns what to tell the user. */
export async function setAside(
  repository: Repository,
  checkout: Checkout,
  state: RunState,
): Promise<string | undefined> {
  const tip = await repository.find(`refs/heads/${state.branch}`);
  const { paths, secrets } = await looseEdits(repository, checkout, state, state.head.commit);
  if (tip && tip.commit !== state.head.commit && secrets.length === 0) await repository.keep('tip', tip.commit);
  const ref = paths.length > 0 && (await checkout.pin(`aside-${Date.now()}`, paths));
  const sentences = [
    ref && `Changes to ${listSome(paths)} were taken out of the worktree, and are kept at ${ref}.`,
    secrets.length > 0 && `Changes to ${listSome(secrets)} held a secret, and were dropped.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** The files in which a parked run's worktree differs from its head. */
export async function unrecordedEdits(checkout: Checkout, state: RunState): Promise<string[]> {
  if (!existsSync(checkout.path)) return [];
  await checkout.ensure(state.head.commit);
  return pathsOf(await changesIn(checkout, state));
}

async function looseEdits(
  repository: Repository,
  checkout: Checkout,
  state: RunState,
  commit: string,
): Promise<{ paths: string[]; secrets: string[] }> {
  const changes = await changesIn(checkout, state);
  const secrets = await findSecrets(repository, { commit, folder: checkout.path, changes, holdsSecret });
  return { paths: pathsOf(changes).filter((path) => !secrets.has(path)), secrets: [...secrets] };
}

async function changesIn(checkout: Checkout, { leftovers }: RunState): Promise<Change[]> {
  return (await checkout.changes()).filter(({ path, status }) => status !== 'added' || !isAmong(path, leftovers));
}
