import { digest } from './digest.ts';
import type { Cause } from './halt.ts';
import { isBlocking, openIssues } from './issues.ts';
import { isFailing } from './standing.ts';
import type { Issue, Pass, RunState } from './state.ts';
import { oneLine, plural, unique } from './text.ts';

const REPAIRS_BEFORE_REDESIGN = 2;

/** Ends a cycle: records it, and either starts the next one or ends the run. Safe to repeat after a resume. */
export function afterCycle(state: RunState): RunState {
  const issues = freshIssues(state);
  const pass = passOf(state, issues);
  const ended = { ...state, passes: [...state.passes.filter((old) => old.cycle !== pass.cycle), pass] };
  if (pass.route === 'revert') return ended;
  const blocked = (cause: Cause, why: string): RunState => ({
    ...ended,
    ending: { cause, reason: `${why}: ${pass.summary}` },
  });

  const stall = stallOf(ended);
  const canClimb = state.rung < state.settings.model_ladder.length;
  if (stall && !canClimb) return blocked('stalled', stall);
  if (!hasCyclesLeft(state)) return blocked('cycles', `Still not done after ${plural(state.cycle, 'cycle')}`);
  if (pass.route === 'design' && !hasDesignsLeft(state)) {
    return blocked('designs', `The design is still wrong after ${plural(state.designs, 'round')}`);
  }

  const repairsOf = (issue: Issue): number => (pass.route === 'design' ? 0 : issue.repairs + 1);
  const { head, rounds, review, findings } = state;
  return {
    ...ended,
    ...(stall && { rung: state.rung + 1, freshFrom: state.cycle + 1 }),
    cycle: state.cycle + 1,
    issues: state.issues.map((issue) => (issues.includes(issue) ? { ...issue, repairs: repairsOf(issue) } : issue)),
    fallback: issues.length === 0 ? { head, rounds, review, findings, issues: state.issues } : null,
  };
}

export function hasCyclesLeft(state: RunState): boolean {
  return state.cycle - state.usedBefore.cycles < state.settings.max_cycles;
}

export function hasDesignsLeft(state: RunState): boolean {
  return state.designs - state.usedBefore.designs < state.settings.max_part1_rounds;
}

/** The blockers that this cycle saw. A review's are not among them until a review has seen the repair. */
function freshIssues(state: RunState): Issue[] {
  const issues = isFailing(state) ? openIssues(state, 'check', 'audit') : openIssues(state, 'review');
  return issues.filter(isBlocking).toSorted((one, other) => one.severity.localeCompare(other.severity));
}

function passOf(state: RunState, issues: Issue[]): Pass {
  const reds = state.rounds.at(-1)?.results.filter((result) => result.as === 'red') ?? [];
  const more = issues.length > 1 ? ` (and ${issues.length - 1} more)` : '';
  const signatures = unique(issues.map((issue) => issue.signature)).toSorted();
  return {
    cycle: state.cycle,
    tree: state.head.tree,
    failures: digest(signatures.join()),
    failing: reds.reduce((sum, { run }) => sum + (run.tests?.failed || 1), 0),
    openIssues: openIssues(state).length,
    summary: issues[0] ? oneLine(issues[0].description, 400) + more : 'only P2 issues were open',
    route: routeOf(state, issues),
  };
}

function routeOf(state: RunState, issues: Issue[]): Pass['route'] {
  // What is wrong with the design was wrong before a repair of nits, too.
  if (issues.some((issue) => issue.severity === 'P0' || issue.level === 'design')) return 'design';
  if (state.fallback) return 'revert';
  const outlived = issues.some((issue) => issue.repairs >= REPAIRS_BEFORE_REDESIGN);
  return outlived && hasDesignsLeft(state) ? 'design' : 'implement';
}

/** Why the run is getting nowhere, judged by trees and failures alone. */
function stallOf({ passes, freshFrom, settings }: RunState): string | undefined {
  const earlier = passes.filter((pass) => pass.cycle >= freshFrom);
  const last = earlier.pop();
  if (!last) return undefined;
  const failsAlike = (pass: Pass): boolean => pass.failures === last.failures;

  const recent = earlier.slice(-settings.max_idle_cycles);
  const isStill = recent.every((pass) => pass.tree === last.tree && failsAlike(pass));
  if (isStill && recent.length === settings.max_idle_cycles) {
    return `No progress: ${plural(recent.length, 'cycle')} changed neither the code nor the failures`;
  }
  const revisited = earlier.find((pass) => pass.tree === last.tree);
  if (revisited && earlier.at(-1)?.tree !== last.tree) {
    return `No progress: the code is back to what it was in cycle ${revisited.cycle}`;
  }
  const repeats = earlier.filter((pass) => pass.route === last.route && failsAlike(pass)).length;
  return repeats >= settings.route_repeat_max
    ? `No progress: the same failures went to ${last.route} ${plural(repeats, 'time')}`
    : undefined;
}
