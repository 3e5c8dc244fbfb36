import * as z from 'zod';
import type { Scope } from '../core/scope.ts';
import type { Finding, RunState } from '../core/state.ts';
import { listSome, oneLine } from '../core/text.ts';
import type { Committed } from '../core/work.ts';
import { auditChange, type FileAudit } from '../gates/audits.ts';
import { readIfPresent } from '../system/files.ts';
import { findStepCommit } from '../workspace/branches.ts';
import { pathsOf } from '../workspace/diffs.ts';
import type { Bench } from './bench.ts';
import { stepIdOf } from './run.ts';
import { isAmong } from './site.ts';

export interface Settled extends Committed {
  /** The files that the step's commit changes. */
  changed: string[];
  replaced: string[];
  /** What the commit says. */
  message: string;
}

const LOGGED_AS: Partial<Record<Finding['kind'], string>> = {
  A2: 'A2: outside the plan',
  guarded: 'For the reviewer',
  dependency: 'New dependency',
};
const PutBack = z.array(z.object({ path: z.string(), reason: z.string() }));
/** Bounds the text in memory. */
const FILES_AT_ONCE = 200;

/**
 * Audits what a call changed, puts back what it may not, and commits the rest.
 * Without a summary the call was cut short, and its commit does not count as the step's.
 */
export async function settle(
  bench: Bench,
  state: RunState,
  { scope, written, summary }: { scope: Scope; written: Set<string>; summary?: string },
): Promise<Settled> {
  const { run } = bench;
  const { checkout } = bench.worktree;
  const isMeant = (path: string): boolean => written.has(path) || scope.named?.includes(path) === true;
  const isLeftover = (path: string): boolean => isAmong(path, run.state.leftovers) && (isReadOnly || !isMeant(path));
  const isReadOnly = scope.step === 'design' || scope.step === 'review';
  const paths = pathsOf(
    (await checkout.changes()).filter(({ path, status }) => status !== 'added' || !isLeftover(path)),
  );
  // Only now, so that it does not compete with the scan above: what follows uses one core.
  const looked = bench.lookAtUserCheckout();
  const audits: FileAudit[] = [];
  for (let from = 0; from < paths.length; from += FILES_AT_ONCE) {
    for (const change of await checkout.compare(paths.slice(from, from + FILES_AT_ONCE))) {
      audits.push(await auditChange(change, scope, scope.step === 'implement' ? state.replaced : []));
    }
  }
  const putBack = await putBackRefused(bench, state, audits);

  const kept = audits.filter(({ refusal }) => !refusal);
  const stepId = stepIdOf(state) + (summary === undefined ? '-unfinished' : '');
  const message = `[loop] phase=${scope.step} cycle=${state.cycle}: ${oneLine(summary ?? 'unfinished work', 100) || 'done'}`;
  const step = { parent: state.head.commit, branch: state.branch, stepId };
  const adopted = run.isResumed && summary !== undefined ? await findStepCommit(run.repository, step) : null;
  if (adopted) await checkout.ensure(adopted.commit);
  const head = adopted ?? (await checkout.commit({ ...step, paths: pathsOf(kept), message }));

  await looked;
  const findings: Finding[] = kept.flatMap((audit) => audit.findings);
  for (const { kind, text } of findings.slice(0, 50)) run.log('audit', `${LOGGED_AS[kind] ?? kind}: ${text}`);
  if (putBack.length > 0)
    findings.push({ kind: 'A1', text: `Put back after the ${scope.step} step: ${listSome(pathsOf(putBack), 10)}` });
  for (const path of await checkout.editedSubmodules())
    await run.find(
      'notice',
      `Files in the submodule ${path} were edited in the worktree. The branch lacks those edits.`,
    );
  return {
    head,
    putBack,
    findings,
    message,
    changed: pathsOf(kept),
    replaced: kept.flatMap(({ replaced }) => replaced ?? []),
  };
}

/** The list is saved before the files are touched, so that a crash cannot hide what was put back. */
async function putBackRefused(bench: Bench, state: RunState, audits: FileAudit[]): Promise<Committed['putBack']> {
  const { folder } = bench.run;
  const { checkout } = bench.worktree;
  const name = `artifacts/calls/${stepIdOf(state)}-put-back.json`;
  const earlier = PutBack.parse(JSON.parse(readIfPresent(folder.file(name)) ?? '[]'));
  const refused = audits.flatMap(({ path, refusal }) => (refusal ? [{ path, ...refusal }] : []));
  if (refused.length === 0) return earlier;

  const all = [...earlier.filter(({ path }) => !pathsOf(refused).includes(path)), ...PutBack.parse(refused)];
  folder.write(name, JSON.stringify(all, null, 2));
  const worthKeeping = pathsOf(refused.filter(({ secret }) => !secret));
  if (worthKeeping.length > 0) await checkout.pin(`put-back-${stepIdOf(state)}-${Date.now()}`, worthKeeping);
  await checkout.restore(pathsOf(refused));
  for (const { path, reason } of refused.slice(0, 50)) bench.run.log('audit', `A1: put back ${path}. ${reason}`);
  return all;
}
