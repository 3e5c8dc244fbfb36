import {
  isBlocking,
  openIssues,
  withAuditIssues,
  withFeedbackIssue,
  withFindings,
  withReviewIssues,
  withRoundIssues,
} from './issues.ts';
import type { ReviewReport } from './reports.ts';
import { hasDesignsLeft } from './routing.ts';
import { baselineOf, isPastImplement, isTrulyRed, nextTasks, troubles } from './standing.ts';
import type { Design, Finding, Round, RunState, Snapshot } from './state.ts';
import { clip, listSome, oneLine, plural, unique } from './text.ts';
import { provenCount, verdictOf } from './verdict.ts';
import type { Approval, Committed, Equipment, Implemented, Proven, Written } from './work.ts';

const MAX_DISPUTES = 3;
const MAX_REPLACED = 2000;

export function afterOpen(state: RunState, head: Snapshot): RunState {
  const opened = { ...withHead(state, head), parked: false };
  if (head.tree === state.head.tree) return opened;
  const text = 'The branch includes edits that you made in the worktree.';
  const step = isPastImplement(state) ? 'check' : state.step;
  return withFindings({ ...opened, step, serial: state.serial + 1, fallback: null }, [{ kind: 'notice', text }]);
}

/** A spec whose own check is red on the base is its own design: that check is the proof. */
export function afterPrepare(state: RunState, equipment: Equipment): RunState {
  const prepared = { ...state, ...equipment };
  const isRed = prepared.checks.some(
    (check) => check.origin === 'user' && isTrulyRed(baselineOf(prepared, check.command)),
  );
  if (state.source.kind !== 'spec' || !isRed || troubles(prepared).length > 0) return prepared;
  const criteria = [{ id: 'C1', text: clip(state.goal, 600), proof: 'existing-check' as const }];
  const rest = { summary: '', solution: '', tasks: [], setup: [], checks: [], replaces: [], questions: [] };
  return { ...prepared, design: { criteria, ...rest } };
}

/** A criterion or task that a new design repeats word for word keeps its proof, or stays done. */
export function afterDesign(state: RunState, design: Design): RunState {
  const old = state.design?.criteria ?? [];
  const kept = old.filter(({ id, text }) => design.criteria.some((now) => now.id === id && now.text === text));
  const planned = design.tasks.flatMap(({ files }) => files);
  // A proof that has lost its criteria must still pass, unless the new plan means to change its tests.
  const proofs = state.proofs
    .map((proof) => ({ ...proof, criteria: proof.criteria.filter((id) => kept.some((one) => one.id === id)) }))
    .filter((proof) => proof.criteria.length > 0 || !proof.files.some((file) => planned.includes(file)));
  const dropped = old
    .filter(
      (criterion) => !kept.includes(criterion) && state.proofs.some((proof) => proof.criteria.includes(criterion.id)),
    )
    .map(({ id, text }): Finding => ({ kind: 'plan', text: `A redesign dropped or reworded ${id}: ${text}` }));
  return {
    ...withFindings(state, dropped),
    design,
    designs: state.designs + 1,
    comments: null,
    proofs,
    done: state.done.filter(({ id, title }) => design.tasks.some((task) => task.id === id && task.title === title)),
    rounds: proofs.length === state.proofs.length ? state.rounds : [],
    review: null,
    testCalls: 0,
    testFaults: [],
    dispute: null,
  };
}

export function afterPlanApproval(state: RunState, { comments }: Approval): RunState {
  if (comments === null || hasDesignsLeft(state)) return { ...state, comments };
  const reason = `The plan was sent back, and all ${plural(state.designs, 'design round')} are used`;
  return { ...state, comments, ending: { cause: 'designs', reason } };
}

export function afterEquip(state: RunState, equipment: Equipment): RunState {
  const commandsOf = ({ setup, checks }: Equipment): string => JSON.stringify([setup, checks]);
  return { ...state, ...equipment, rounds: commandsOf(equipment) === commandsOf(state) ? state.rounds : [] };
}

export function afterTests(state: RunState, written: Written): RunState {
  const { frozen, inline, redBase, summary } = written;
  const isUntouched = redBase.tree === state.redBase?.tree;
  const isReplaced = (id: string): boolean => written.proofs.some((proof) => proof.criteria.includes(id));
  const kept = state.proofs
    .map((proof) => ({ ...proof, criteria: proof.criteria.filter((id) => !isReplaced(id)) }))
    .filter((proof) => proof.criteria.length > 0 || (isUntouched && written.proofs.length === 0))
    // Any change to the tests or their fixtures may have changed what fails.
    .map((proof) => (isUntouched ? proof : { ...proof, before: null }));
  const dispute = state.dispute && { ...state.dispute, ruling: state.dispute.ruling ?? summary };
  const outcome = written.head.tree === state.head.tree ? 'left as it was' : 'changed';
  const ruled: Finding[] =
    state.dispute?.ruling === null
      ? [
          {
            kind: 'dispute',
            text: `${state.dispute.subject} was disputed (${state.dispute.reason}) and ${outcome}: ${summary}`,
          },
        ]
      : [];
  return {
    ...withFindings(withCommit(state, written), ruled),
    proofs: [...kept, ...written.proofs],
    frozen,
    inline,
    redBase,
    dispute,
    testCalls: state.testCalls + 1,
    testFaults: written.faults,
    ...(written.proofs.length > 0 && { rounds: [] }),
  };
}

export function afterProve(state: RunState, { proofs, faults }: Proven): RunState {
  return { ...state, proofs, testFaults: [...state.testFaults, ...faults] };
}

export function afterImplement(state: RunState, implemented: Implemented): RunState {
  const { summary, dispute } = implemented.report;
  // A repair of mere nits has no standing to reopen the tests.
  const isHeard = dispute !== undefined && state.disputes < MAX_DISPUTES && !state.fallback;
  const done = nextTasks(state).map(({ id, title }) => ({ id, title, summary: clip(summary, 240) }));
  return {
    ...withAuditIssues(withCommit(state, implemented), implemented.putBack),
    done: [...state.done, ...done],
    lastSummary: summary,
    replaced: unique([...state.replaced, ...implemented.replaced]).slice(-MAX_REPLACED),
    checks: [...state.checks, ...implemented.found],
    dispute: isHeard ? { subject: dispute.file || dispute.criterion, reason: dispute.reason, ruling: null } : null,
    ...(isHeard && { disputes: state.disputes + 1, testCalls: 0, testFaults: [] }),
    ...(implemented.found.length > 0 && { rounds: [] }),
  };
}

/** Given the round that is already known for this tree, it keeps the clean rounds that followed it. */
export function afterCheck(state: RunState, round: Round): RunState {
  return withRounds({ ...state, rechecking: false }, round === state.rounds[0] ? state.rounds : [round]);
}

export function afterVerify(state: RunState, round: Round): RunState {
  return withRounds(state, [...state.rounds, round]);
}

export function afterReview(state: RunState, report: ReviewReport): RunState {
  const review = { tree: state.head.tree, summary: report.summary, criteria: report.criteria };
  return { ...withReviewIssues(state, report), review, reviews: state.reviews + 1, dispute: null };
}

export function afterRevert(state: RunState): RunState {
  const why = openIssues(state)
    .filter(isBlocking)
    .map(({ severity, description }) => ` ${severity}: ${oneLine(description, 300)}`);
  const text = `A repair of the P2 issues failed, so the last clean commit is handed over.${why.slice(0, 5).join('')}`;
  return withFindings({ ...state, ...state.fallback, fallback: null, dispute: null }, [{ kind: 'notice', text }]);
}

export function afterResultApproval(state: RunState, { comments }: Approval): RunState {
  return comments === null ? state : withFeedback(state, comments);
}

export function afterHandOver(state: RunState, head: Snapshot): RunState {
  const isAllGreen = state.rounds.at(-1)?.results.every(({ as }) => as !== 'tolerated');
  const reason = {
    verified: `${provenCount(state)}, the checks are ${isAllGreen ? 'green' : 'no worse than before'} and the review is clean`,
    checked: `Nothing broke and the review is clean, but with ${provenCount(state)} a model judged the goal`,
    reviewed: 'The project has no check that shows anything, so nothing was tested',
  }[verdictOf(state)];
  // Ticking a plan's boxes changes nothing that was reviewed.
  const review = state.review && { ...state.review, tree: head.tree };
  return { ...state, head, review, fallback: null, ending: { cause: 'complete', reason } };
}

/** The user wants more. That starts a cycle, and gives the run its caps anew. */
export function withFeedback(state: RunState, feedback: string): RunState {
  return {
    ...withFeedbackIssue(state, feedback),
    guidance: unique([...state.guidance, feedback]),
    cycle: state.cycle + 1,
    freshFrom: state.cycle + 1,
    usedBefore: { cycles: state.cycle, designs: state.designs },
    disputes: 0,
    fallback: null,
    rechecking: false,
  };
}

/** Any change to the tree voids the rounds. */
export function withHead(state: RunState, head: Snapshot): RunState {
  return { ...state, head, rounds: head.tree === state.head.tree ? state.rounds : [] };
}

function withCommit(state: RunState, { head, findings }: Committed): RunState {
  return withFindings(withHead(state, head), findings);
}

function withRounds(state: RunState, rounds: Round[]): RunState {
  const latest = rounds.at(-1);
  return latest ? withFindings(withRoundIssues({ ...state, rounds }, latest), shrinkage(state, latest)) : state;
}

/** Audit A5: fewer tests, or more skips, than in an earlier run of the same command that loaded. */
function shrinkage(state: RunState, round: Round): Finding[] {
  const earlier = [...state.baseline, ...state.proofs.flatMap((proof) => proof.before?.run ?? [])];
  return round.results.flatMap(({ run }): Finding[] => {
    const [now, then] = [run.tests, earlier.find((old) => old.command === run.command)?.tests];
    if (!now || !then || !['passed', 'failed'].includes(run.outcome) || now.unloaded.length + then.unloaded.length > 0)
      return [];
    const [ran, ranBefore] = [now.passed + now.failed, then.passed + then.failed];
    const skips = listSome(now.skipping.filter((name) => !then.skipping.includes(name)));
    const texts = [
      ran < ranBefore && `ran ${plural(ran, 'test')}, down from ${ranBefore}`,
      now.skipped > then.skipped &&
        `skipped ${plural(now.skipped, 'test')}, up from ${then.skipped}${skips && `: ${skips}`}`,
    ];
    return texts.filter((text) => text !== false).map((text) => ({ kind: 'A5', text: `\`${run.command}\` ${text}` }));
  });
}
