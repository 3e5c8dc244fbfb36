import { baselineOf, isTrulyRed } from './standing.ts';
import type { CheckRun, Criterion, Judged, RunState } from './state.ts';

export type Verdict = 'verified' | 'checked' | 'reviewed';

/** Where a criterion stands on the head. It is proven when it has both a red and a green run. */
export interface Evidence {
  criterion: Criterion;
  red: CheckRun | undefined;
  green: CheckRun | undefined;
  /** The reviewer's judgement of this tree. */
  judgement: { met: boolean; evidence: string } | undefined;
}

export function evidenceOf(state: RunState): Evidence[] {
  const results = state.rounds.at(-1)?.results ?? [];
  const judgements = state.review?.tree === state.head.tree ? state.review.criteria : [];
  return (state.design?.criteria ?? []).map((criterion) => ({
    criterion,
    ...(byProof(state, criterion, results) ?? byCheck(state, criterion, results)),
    judgement: judgements.find(({ id }) => id === criterion.id),
  }));
}

/** The verdict that the evidence supports. It means something only once the run has converged. */
export function verdictOf(state: RunState): Verdict {
  const evidence = evidenceOf(state);
  const allDue = evidence.every((one) => one.criterion.proof !== 'new-test' || one.green);
  if (allDue && evidence.some((one) => one.green)) return 'verified';
  const shows = ({ as, run }: Judged): boolean => as !== 'tolerated' || Boolean(run.tests?.passed);
  return state.rounds.at(-1)?.results.some(shows) ? 'checked' : 'reviewed';
}

/** "3 of 4 criteria proven". */
export function provenCount(state: RunState): string {
  const evidence = evidenceOf(state);
  const proven = evidence.filter((one) => one.green).length;
  return `${proven} of ${evidence.length} criteria proven`;
}

type Runs = Pick<Evidence, 'red' | 'green'>;

function byProof(state: RunState, criterion: Criterion, results: Judged[]): Runs | undefined {
  const reds = state.proofs.flatMap(({ criteria, before }) =>
    criteria.includes(criterion.id) && before?.as === 'red' ? [before.run] : [],
  );
  if (reds.length === 0) return undefined;
  const latest = reds.flatMap((red) =>
    results.filter(({ role, run }) => role === 'proof' && run.command === red.command),
  );
  const isGreen = latest.length >= reds.length && latest.every((result) => result.as === 'green');
  return { red: reds[0], green: isGreen ? latest[0]?.run : undefined };
}

/** A check that the user did not choose proves something only by tests that failed on the base and now pass. */
function byCheck(state: RunState, criterion: Criterion, results: Judged[]): Runs {
  const candidates = (criterion.proof === 'existing-check' ? state.checks : []).flatMap(({ command, origin }) => {
    const red = baselineOf(state, command);
    if (!isTrulyRed(red) || (origin !== 'user' && !red.tests?.failed)) return [];
    const now = results.find(({ as, run }) => as === 'green' && run.command === command)?.run;
    const due = red.tests ? red.tests.passed + red.tests.failed : 0;
    return [{ red, green: (now?.tests?.passed ?? 0) >= due ? now : undefined }];
  });
  return candidates.find((runs) => runs.green) ?? candidates[0] ?? { red: undefined, green: undefined };
}
