import { isBlocking, openIssues } from './issues.ts';
import type { CheckRun, Criterion, RunState, Task } from './state.ts';
import { STEPS } from './steps.ts';

const MAX_TASKS_IN_ONE_CALL = 3;
/** One try and one rewrite. */
const MAX_TEST_CALLS = 2;

/** The latest round has a red command, or an audit put something back. */
export function isFailing(state: RunState): boolean {
  const isRed = state.rounds.some((round) => round.results.some((result) => result.as === 'red'));
  return isRed || openIssues(state, 'audit').length > 0;
}

/** A review has seen this very tree, and has no objection that blocks. */
export function isApproved(state: RunState): boolean {
  return state.review?.tree === state.head.tree && !openIssues(state, 'review', 'user').some(isBlocking);
}

export function cleanRounds(state: RunState): number {
  return isApproved(state) && !isFailing(state) ? state.rounds.length : 0;
}

export function hasConverged(state: RunState): boolean {
  return cleanRounds(state) >= state.settings.convergence_rounds;
}

/** `new-test` criteria for which Loop has seen no test fail. */
export function unprovenCriteria(state: RunState): Criterion[] {
  const isRed = ({ id }: Criterion): boolean =>
    state.proofs.some((proof) => proof.criteria.includes(id) && proof.before?.as === 'red');
  return (state.design?.criteria ?? []).filter((criterion) => criterion.proof === 'new-test' && !isRed(criterion));
}

export function needsTests(state: RunState): boolean {
  return state.testCalls < MAX_TEST_CALLS && unprovenCriteria(state).length + state.testFaults.length > 0;
}

export function isLargePlan(state: RunState): boolean {
  return (state.design?.tasks.length ?? 0) > MAX_TASKS_IN_ONE_CALL;
}

/** What the next implement call is to do. With none left, it is a repair. */
export function nextTasks(state: RunState): Task[] {
  const pending = (state.design?.tasks ?? []).filter((task) => !state.done.some(({ id }) => id === task.id));
  return isLargePlan(state) ? pending.slice(0, 1) : pending;
}

export function isPastImplement(state: RunState): boolean {
  return state.rechecking || STEPS.indexOf(state.step) > STEPS.indexOf('implement');
}

export function baselineOf(state: Pick<RunState, 'baseline'>, command: string): CheckRun | undefined {
  return state.baseline.find((run) => run.command === command);
}

/** Whether a run failed for a reason that a change to the code could be shown to remove. */
export function isTrulyRed(run: CheckRun | undefined): run is CheckRun {
  return run !== undefined && ['failed', 'unloaded', 'timed-out'].includes(run.outcome);
}

/** The runs on the base that show a broken environment rather than broken code. */
export function troubles(state: Pick<RunState, 'setupFailure' | 'checks' | 'baseline'>): CheckRun[] {
  if (state.setupFailure) return [state.setupFailure];
  return state.checks.flatMap(({ command, kind, origin }) => {
    const run = origin === 'found' ? baselineOf(state, command) : undefined;
    // A test command that fails with no results may never have reached its tests.
    const showsNothing = run?.outcome === 'failed' && kind === 'test' && !run.tests;
    return run && (showsNothing || ['missing', 'unloaded', 'timed-out'].includes(run.outcome)) ? [run] : [];
  });
}
