import { findChecks } from '../../checks/find.ts';
import type { Check } from '../../core/check.ts';
import { ImplementReport } from '../../core/reports.ts';
import type { RunState } from '../../core/state.ts';
import type { Implemented } from '../../core/work.ts';
import type { Bench } from '../bench.ts';
import { call } from '../call.ts';
import { implementFacts } from '../prompts/prompts.ts';

export async function implement(bench: Bench, state: RunState): Promise<Implemented> {
  const called = await call(bench, state, {
    step: 'implement',
    schema: ImplementReport,
    facts: () => implementFacts(state),
  });
  return { ...called, found: firstChecks(bench, state) };
}

/** A project that starts with no check at all is held to those that it has gained. */
function firstChecks({ worktree }: Bench, state: RunState): Check[] {
  const hadChecks = state.checks.some(({ origin }) => origin !== 'design') || state.design?.replaces.length;
  if (hadChecks || state.findings.some(({ kind }) => kind === 'plan')) return [];
  const isNew = ({ command }: Check): boolean => !state.checks.some((check) => check.command === command);
  return findChecks(worktree.cwd, worktree.checkout.path).filter(isNew);
}
