import { ENDINGS } from '../core/halt.ts';
import { openIssues } from '../core/issues.ts';
import { causeOf } from '../core/judging.ts';
import { bullets, code, fenced, literal, paragraphs, section } from '../core/markdown.ts';
import { costOf, totalsOf } from '../core/spending.ts';
import { cleanRounds, troubles } from '../core/standing.ts';
import type { CheckRun, Finding, Judged, RunState } from '../core/state.ts';
import { statusOf } from '../core/summary.ts';
import { duration, listSome, oneLine, plural } from '../core/text.ts';
import { type Evidence, evidenceOf, verdictOf } from '../core/verdict.ts';
import { redact } from '../gates/secrets.ts';
import type { RunFolder } from '../store/run-folder.ts';

const FINDINGS: [title: string, kinds: Finding['kind'][]][] = [
  ['Edits to existing tests and their configuration', ['guarded', 'dispute']],
  ['New dependencies', ['dependency']],
  ['Flaky', ['flaky']],
  ['Files outside the plan', ['A2']],
  ['Audits', ['A1', 'A3', 'A5']],
  ['Denied', ['denial']],
  ['Notes', ['plan', 'notice']],
];

/** `report.md`: fit to paste into a pull request, and a handoff note when the run has not completed. */
export async function writeReport(folder: RunFolder, state: RunState): Promise<void> {
  // The state has the user's commands as they were typed, tokens and all.
  folder.write('report.md', await redact(reportOf(state)));
}

function reportOf(state: RunState): string {
  const status = statusOf(state);
  const isComplete = status === 'complete';
  const assumptions = (state.design?.questions ?? []).map(({ question, assumption }) =>
    literal(`${question} ${assumption}`),
  );
  const findings = FINDINGS.map(([title, kinds]) =>
    section(title, bullets(state.findings.filter(({ kind }) => kinds.includes(kind)).map(({ text }) => literal(text)))),
  );
  const { goal, ending } = state;
  return `${paragraphs(
    `# ${literal(oneLine(goal.split('\n')[0] ?? '', 120))}`,
    `**${isComplete ? verdictOf(state) : status}.** ${literal(ending?.reason ?? '')}`,
    oneLine(goal, 120) !== goal && section('Goal', fenced(goal, 'text')),
    state.design?.summary && section('Approach', literal(state.design.summary)),
    !isComplete && handoff(state),
    section('Criteria', ...evidenceOf(state).map(criterion)),
    checks(state),
    section('Review', state.review && literal(state.review.summary), issues(state)),
    section('Assumptions', bullets(assumptions)),
    ...findings,
    section('Run', accounts(state)),
  )}\n`;
}

function handoff(state: RunState): string {
  const tried = state.passes.map(({ cycle, summary }) => `Cycle ${cycle}: ${literal(summary)}`);
  const tasks = (state.design?.tasks ?? []).map(({ id, title }) => {
    const isDone = state.done.some((done) => done.id === id);
    return `[${isDone ? 'x' : ' '}] ${literal(title)}`;
  });
  const reds = (state.rounds.at(-1)?.results ?? []).filter(({ as }) => as === 'red').map(({ run }) => run);
  const failing = state.ending?.cause === 'cannot-run' ? troubles(state) : reds;
  const { source, ending, runId } = state;
  return paragraphs(
    section(
      'What was tried',
      bullets(tasks),
      bullets(tried),
      state.lastSummary && `The agent's last word: ${literal(state.lastSummary)}`,
    ),
    section('What still fails', ...failing.map((run) => fenced(`$ ${run.command}\n${run.excerpt}`, 'text'))),
    section(
      'What you can do next',
      ending && ENDINGS[ending.cause].next,
      source.kind === 'spec' && statusOf(state) === 'blocked' && `Your spec says: ${literal(source.spec.escalation)}`,
      fenced(
        `loop-cursor resume ${runId}   # goes on at: ${state.step}\nloop-cursor continue "feedback" ${runId}\nloop-cursor diff ${runId}`,
        'sh',
      ),
    ),
  );
}

function criterion({ criterion: { id, text, proof }, red, green, judgement }: Evidence): string {
  const standing = green ? 'proven' : red ? 'still red' : proof === 'new-test' ? 'no proof' : 'judged by a model';
  return paragraphs(
    `**${literal(id)}, ${standing}:** ${literal(text)}`,
    bullets(
      [
        red &&
          `Red on tree ${code(red.tree.slice(0, 10))}: ${code(red.command)} ${literal(causeOf(red))}${caveat(red)}`,
        green && `Green on tree ${code(green.tree.slice(0, 10))}: ${counts(green)}`,
        judgement && `Reviewer: ${judgement.met ? 'met' : 'not met'}. ${literal(judgement.evidence)}`,
      ].filter((line) => line !== undefined),
    ),
  );
}

function caveat(red: CheckRun): string {
  return red.outcome === 'failed' ? '' : '. No assertion was reached';
}

function checks(state: RunState): string {
  const round = state.rounds.at(-1);
  if (!round) return '';
  const owner = { setup: 'setup', proof: 'proof', user: 'yours', found: 'found', design: 'from the design' };
  const line = ({ run, role, why }: Judged): string =>
    `${code(run.command)} (${owner[role]}): ${why ? literal(why) : counts(run)}`;
  const where = round.where === 'clean' ? 'a clean checkout of' : 'the worktree (and no clean checkout) at';
  return section(
    'Checks',
    round.results.length === 0
      ? 'The project has no checks, so nothing was tested.'
      : `Last run by Loop on ${where} ${code(round.at.commit.slice(0, 10))}. Clean rounds: ${cleanRounds(state)} of ${state.settings.convergence_rounds}.`,
    bullets(round.results.map(line)),
  );
}

function counts({ tests, ms }: CheckRun): string {
  if (!tests) return `exit code 0 in ${duration(ms)}. Loop read no test results here, so the exit code decided`;
  const others = [
    tests.failed && `${tests.failed} failed as before`,
    tests.skipped && `${tests.skipped} skipped`,
  ].filter(Boolean);
  return `${[`${tests.passed} passed`, ...others].join(', ')} (${literal(tests.runner)}, ${duration(ms)})`;
}

function issues(state: RunState): string {
  const closed = state.issues.filter((issue) => !issue.open && issue.source === 'review');
  const lines = [...openIssues(state), ...closed].map(({ open, severity, description, files }) => {
    const where = files.length > 0 ? ` (${listSome(files.map(code))})` : '';
    return `${open ? `**Open ${severity}:**` : `Closed ${severity}:`} ${literal(description)}${where}`;
  });
  return bullets(lines);
}

function accounts(state: RunState): string {
  const { calls, tokens } = totalsOf(state);
  const setup = [...state.setup.commands, ...state.setup.added];
  const rubric = state.source.kind === 'spec' ? state.source.spec.rubric : [];
  return bullets([
    `Branch ${code(state.branch)}, from ${code(state.base.commit.slice(0, 10))} to ${code(state.head.commit.slice(0, 10))}`,
    ...(setup.length > 0 ? [`Setup: ${setup.map(code).join(', ')}`] : []),
    ...rubric.map((item) => `Judged by a model: ${literal(item)}`),
    `${plural(calls, 'call')}, ${plural(state.cycle, 'cycle')}, ${duration(state.spent.workMs)} of work`,
    `Tokens: ${tokens > 0 || calls === 0 ? tokens.toLocaleString('en') : 'unknown'}. Cost: ${costOf(state)}`,
  ]);
}
