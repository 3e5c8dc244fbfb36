import { ENDINGS, type Status } from './halt.ts';
import { totalsOf } from './spending.ts';
import { isLargePlan } from './standing.ts';
import type { RunState } from './state.ts';
import type { Gate, Step } from './steps.ts';
import { type Verdict, verdictOf } from './verdict.ts';

/** What `--json` prints. Scripts rely on these names. */
export interface Summary {
  runId: string;
  status: Status;
  verdict: Verdict | null;
  reason: string;
  branch: string;
  worktree: string;
  calls: number;
  cycles: number;
  pending: { gate: Gate; question: string } | null;
}

export function summaryOf(state: RunState): Summary {
  const [ask] = state.asks;
  const status = statusOf(state);
  return {
    runId: state.runId,
    status,
    verdict: status === 'complete' ? verdictOf(state) : null,
    reason: state.ending?.reason ?? ask?.question ?? state.wait?.reason ?? activityOf(state),
    branch: state.branch,
    worktree: state.worktree,
    calls: totalsOf(state).calls,
    cycles: state.cycle,
    pending: ask ? { gate: ask.gate, question: ask.question } : null,
  };
}

export function hasBranch({ ending, taken }: RunState): boolean {
  return ending?.cause !== 'plan-only' && taken?.how !== 'discarded';
}

export function statusOf(state: RunState): Status {
  if (state.ending) return ENDINGS[state.ending.cause].status;
  return state.asks.length > 0 || state.wait ? 'waiting' : 'running';
}

const ACTIVITIES: Record<Step, string> = {
  prepare: 'Preparing the worktree',
  design: 'Designing',
  approvePlan: 'Passing the plan gate',
  equip: "Trying the plan's commands",
  tests: 'Writing tests',
  prove: 'Checking that the tests fail first',
  implement: 'Implementing',
  check: 'Running the checks',
  review: 'Reviewing',
  route: 'Choosing the next step',
  revert: 'Going back to the last clean commit',
  verify: 'Verifying on a clean checkout',
  approveResult: 'Passing the completion gate',
  handOver: 'Handing over',
};

/** What the run is doing, in a few words. */
export function activityOf(state: RunState): string {
  const tasks = state.design?.tasks.length ?? 0;
  const isTask = state.step === 'implement' && isLargePlan(state) && state.done.length < tasks;
  const task = isTask ? ` task ${state.done.length + 1} of ${tasks}` : '';
  return `${ACTIVITIES[state.step]}${task}${state.cycle > 1 ? ` (cycle ${state.cycle})` : ''}`;
}

/** What unwinding to this state goes back to. */
export function savepointLabel(state: RunState): string {
  return state.ending ? `as it was when ${statusOf(state)}` : `before ${activityOf(state).toLowerCase()}`;
}
