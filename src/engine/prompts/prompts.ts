import { isBlocking, openIssues } from '../../core/issues.ts';
import { bullets, code, fenced, paragraphs, section } from '../../core/markdown.ts';
import { troubles, unprovenCriteria } from '../../core/standing.ts';
import type { Finding, RunState } from '../../core/state.ts';
import type { AgentStep } from '../../core/steps.ts';
import { clip, listSome } from '../../core/text.ts';
import {
  commandsOf,
  contextSummary,
  describeTask,
  fromFolder,
  issuesOf,
  outputsOf,
  proofsOf,
  standingOrders,
  tasksOf,
} from './context.ts';
import design from './design.md';
import dispute from './dispute.md';
import implement from './implement.md';
import review from './review.md';
import rules from './rules.md';
import tests from './tests.md';
import trouble from './trouble.md';

const INSTRUCTIONS: Record<AgentStep, string> = { design, tests, implement, review };

/** @param facts What this step needs to know, from the functions below. */
export function promptFor(step: AgentStep, state: RunState, facts: string, attachments: string): string {
  return paragraphs(
    `# Loop step: ${step}`,
    section('Goal', state.goal),
    standingOrders(state),
    attachments,
    facts,
    section('Your job', INSTRUCTIONS[step].trim()),
  );
}

export function promptAgain(step: AgentStep, state: RunState, problem: string): string {
  return paragraphs(
    `# Loop step: ${step}`,
    `Loop could not read your report:\n${fenced(problem)}`,
    'Do not redo the work. Reply with the whole corrected report, from <<<LOOP_STATE>>> to <<<END_LOOP_STATE>>>.',
    section('Goal', state.goal),
  );
}

export const INTERRUPTED = section(
  'Interrupted',
  'An earlier call at this step was cut short. What it wrote is still here: look at it, and carry on from there.',
);

export function designFacts(state: RunState): string {
  const broken = troubles(state);
  const setup = [...state.setup.commands, ...state.setup.added];
  const given = state.source.kind === 'plan' ? state.source.tasks : [];
  const earlier = state.design?.criteria.map(({ id, text, proof }) => `${id} (${proof}): ${text}`) ?? [];
  return paragraphs(
    section('Setup', bullets(setup.map(code))),
    commandsOf(state),
    broken.length > 0 && section('Trouble', trouble.trim(), outputsOf(broken)),
    given.length > 0 &&
      section(
        "The user's plan",
        'These are the tasks, and they stand. Report the criteria; in `tasks`, repeat the ids only to name their files.',
        bullets(given.map((task) => describeTask(state, task))),
      ),
    state.designs > 0 &&
      section(
        'The earlier design',
        contextSummary(state, []).replace(/^## Solution\n\n/, ''),
        bullets([
          ...earlier,
          ...(given.length > 0 ? [] : (state.design?.tasks ?? [])).map((task) => describeTask(state, task)),
        ]),
      ),
    state.design &&
      section(
        'Revise it',
        whyRevise(state),
        'Repeat word for word each criterion and task that stands: it keeps its proof, or stays done.',
      ),
    issuesOf(state, 'Open issues'),
  );
}

function whyRevise(state: RunState): string {
  if (state.comments !== null) return `The user sent the plan back:\n${fenced(state.comments)}`;
  const from = revisesRequirements(state)
    ? 'Start again from the requirements'
    : 'The requirements stand. Rethink the solution';
  return `${from}, so as to close the issues below. The work so far is in the worktree.`;
}

export function revisesRequirements(state: RunState): boolean {
  const isDeep = openIssues(state).some((issue) => issue.severity === 'P0' || issue.source === 'user');
  return state.design === null || state.comments !== null || isDeep;
}

export function testsFacts(state: RunState): string {
  const disputed = state.dispute?.ruling === null ? state.dispute : undefined;
  const due = disputed || state.testFaults.length > 0 ? undefined : unprovenCriteria(state);
  const isBuilt = state.head.tree !== (state.redBase ?? state.base).tree;
  return paragraphs(
    contextSummary(state, due ?? state.design?.criteria.filter(({ proof }) => disputed || proof === 'new-test')),
    commandsOf(state),
    proofsOf(state),
    isBuilt &&
      'An implementation is here already. Loop runs your tests against the original code, where they must fail.',
    disputed && section('Dispute', `${disputed.subject}:\n${fenced(disputed.reason)}`, dispute.trim()),
    section('Mend this; it is your one rewrite', ...state.testFaults),
    state.designs > 1 && issuesOf(state, 'What led to this design', 'review', 'user'),
  );
}

export function implementFacts(state: RunState): string {
  const isPolish = !openIssues(state).some(isBlocking);
  const isOnCleanCheckout = state.rounds.at(-1)?.where === 'clean';
  const issues = issuesOf(state, isPolish ? 'Fix these, where it is safe' : 'Fix these, at their cause');
  const wasIdle = state.passes.length > 1 && state.passes.at(-1)?.failures === state.passes.at(-2)?.failures;
  return paragraphs(
    contextSummary(state),
    tasksOf(state),
    proofsOf(state),
    commandsOf(state),
    state.dispute?.ruling != null &&
      section(`The ruling on your dispute of ${state.dispute.subject}`, state.dispute.ruling || 'No reason was given.'),
    issues,
    issues &&
      isOnCleanCheckout &&
      'It passes in this worktree, so it likely needs a file that git ignores or a package that no manifest lists.',
    issues &&
      state.lastSummary &&
      `The last attempt${wasIdle ? ', which did not help' : ''}: ${clip(state.lastSummary, 300)}`,
  );
}

const FOR_THE_REVIEWER: Partial<Record<Finding['kind'], string>> = {
  guarded: 'Rule on this edit to what judges the work',
  dispute: 'Check this ruling',
  plan: 'Check this decision',
  A2: 'Outside the plan',
  A5: 'Check that this hides nothing',
  flaky: 'Flaky',
  dependency: 'New dependency',
};

/** @param patch The change, or as much of it as is worth sending. */
export function reviewFacts(state: RunState, files: string[], patch: string): string {
  const remarks = state.findings.flatMap(({ kind, text }) =>
    FOR_THE_REVIEWER[kind] ? [`${FOR_THE_REVIEWER[kind]}: ${text}`] : [],
  );
  const weak = state.proofs.flatMap(({ criteria, before }) =>
    before?.as === 'red' && (before.run.outcome !== 'failed' || !before.run.tests)
      ? [
          `${criteria.join(', ')}: Loop saw no named test fail before the change (${before.run.outcome}), so check the assertions.`,
        ]
      : [],
  );
  const unproven = unprovenCriteria(state).map(
    ({ id }) => `${id}: no test failed before the change, so it rests on you.`,
  );
  const results = (state.rounds[0]?.results ?? []).map(({ run, why }) => `${code(run.command)} ${why || 'passed'}`);
  return paragraphs(
    contextSummary(state),
    section(
      'What Loop saw',
      bullets([...new Set(results), ...weak, ...unproven, ...remarks.slice(0, 40)]) ||
        'The project has no checks, so nothing was tested.',
    ),
    issuesOf(state, 'Raised earlier', 'review', 'user'),
    openIssues(state, 'review').length > 0 && `The implementer says: ${clip(state.lastSummary, 600)}`,
    section(
      'The change',
      files.length === 0
        ? 'Nothing was changed.'
        : `${code(`git diff ${state.base.commit.slice(0, 12)} HEAD`)}: ${listSome(
            files.map((file) => fromFolder(state, file)),
            60,
          )}`,
      patch && fenced(patch, 'diff'),
    ),
  );
}

/** The rules that stand through a call, however long its conversation grows. */
export function rulesFor(step: AgentStep, state: RunState): { global: string; step: string; globs: string[] } {
  const frozen = listSome(
    state.frozen.map((file) => fromFolder(state, file)),
    10,
  );
  const planned = state.design?.tasks.flatMap((task) => task.files).map((file) => fromFolder(state, file)) ?? [];
  const duty = {
    design: 'Change no file.',
    tests: 'Write only tests, fixtures, manifests and new scaffolding; never the implementation.',
    implement: `Change the code, never the tests that judge it.${frozen && ` Frozen: ${frozen}.`}`,
    review: 'Change no file.',
  }[step];
  return {
    global: rules.trim(),
    step: `This is the ${step} step. ${duty} End your reply with the <<<LOOP_STATE>>> report.`,
    globs: step === 'implement' && planned.length > 0 ? [...new Set(planned)].slice(0, 50) : ['**/*'],
  };
}
