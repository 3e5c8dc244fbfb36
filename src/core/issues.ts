import type { CheckResult } from './check.ts';
import { digest } from './digest.ts';
import { type ReviewReport, sameId } from './reports.ts';
import type { Finding, Issue, Round, RunState } from './state.ts';
import { oneLine } from './text.ts';

type Sighting = Omit<Issue, 'id' | 'source' | 'repairs' | 'open'>;

const MAX_FINDINGS_OF_A_KIND = 100;

export function openIssues(state: Pick<RunState, 'issues'>, ...sources: Issue['source'][]): Issue[] {
  return state.issues.filter((issue) => issue.open && (sources.length === 0 || sources.includes(issue.source)));
}

export function isBlocking(issue: Issue): boolean {
  return issue.severity !== 'P2';
}

/** A red command is an issue until it is green. One that the round did not reach stays as it was. */
export function withRoundIssues(state: RunState, round: Round): RunState {
  const reds = round.results.filter((result) => result.as === 'red');
  const ran = round.results.map((result) => result.run.command);
  const place = round.where === 'clean' ? ' on a clean checkout' : '';
  const sightings = reds.map(({ run, role, why }): Sighting => {
    const sighting = blocker(run.command, `\`${run.command}\`${place} ${why}`, signatureOf(run));
    // A check of the design's that still names nothing after a repair is the design's mistake.
    const isMisnamed =
      role === 'design' &&
      run.outcome === 'missing' &&
      openIssues(state, 'check').some(({ subject }) => subject === run.command);
    return isMisnamed ? { ...sighting, level: 'design' } : sighting;
  });
  return record(state, 'check', sightings, (issue) => reds.length === 0 || ran.includes(issue.subject));
}

/** What an audit put back is an issue until the next call's audit is clean. */
export function withAuditIssues(state: RunState, putBack: { path: string; reason: string }[]): RunState {
  const sightings = putBack
    .slice(0, 20)
    .map(({ path, reason }) => ({ ...blocker(path, `Loop put back ${path}. ${reason}`), files: [path] }));
  return record(state, 'audit', sightings);
}

/** A review lists all that is open now, so what it leaves out is closed. An unmet criterion is an issue too. */
export function withReviewIssues(state: RunState, report: ReviewReport): RunState {
  const earlier = openIssues(state, 'review');
  const raised = report.issues.map(({ id, ...issue }): Sighting => {
    const repeated = earlier.find((old) => sameId(old.id, id));
    // Two issues under one id are two issues.
    const isOwn = report.issues.filter((other) => sameId(other.id, id)).length === 1;
    const subject = repeated && isOwn ? repeated.subject : oneLine(issue.description, 1500).toLowerCase();
    return { ...issue, subject, signature: digest(subject) };
  });
  const unmet = report.criteria
    .filter((criterion) => !criterion.met)
    .map(({ id, evidence }) => blocker(`criterion ${id}`, `${id} is not met. ${evidence}`.trim()));
  return record(record(state, 'user', []), 'review', [...raised, ...unmet]);
}

/** The user's feedback is an issue until the next review has seen it. */
export function withFeedbackIssue(state: RunState, feedback: string): RunState {
  return record(state, 'user', [blocker(feedback, feedback)], () => false);
}

export function withFindings(state: RunState, findings: Finding[]): RunState {
  const all = [...state.findings];
  for (const finding of findings) {
    const alike = all.filter((other) => other.kind === finding.kind);
    if (alike.length < MAX_FINDINGS_OF_A_KIND && !alike.some((other) => other.text === finding.text)) all.push(finding);
  }
  return { ...state, findings: all };
}

function blocker(subject: string, description: string, signature = digest(subject)): Sighting {
  return { subject, signature, severity: 'P1', level: 'implementation', description, files: [] };
}

function record(
  state: RunState,
  source: Issue['source'],
  sightings: Sighting[],
  closes: (issue: Issue) => boolean = () => true,
): RunState {
  const issues = state.issues.map((issue) =>
    issue.source === source && closes(issue) ? { ...issue, open: false } : issue,
  );
  // The gravest sighting of a subject comes last, and so stands.
  for (const sighting of sightings.toSorted((one, other) => other.severity.localeCompare(one.severity))) {
    const index = issues.findIndex((issue) => issue.source === source && issue.subject === sighting.subject);
    const known = issues[index];
    const repairs = known?.signature === sighting.signature ? known.repairs : 0;
    const issue = { ...sighting, id: known?.id ?? `I${issues.length + 1}`, source, repairs, open: true };
    issues[known ? index : issues.length] = issue;
  }
  return { ...state, issues };
}

/** Equal for equal failures. */
export function signatureOf(run: CheckResult): string {
  const names = run.tests ? [...run.tests.failing, ...run.tests.unloaded].toSorted() : [];
  const output = run.outcome === 'timed-out' ? '' : steady(run.excerpt);
  return digest([run.command, run.outcome, ...(names.length > 0 ? names : [output])].join('\n'));
}

/** Output less what differs from run to run: temporary paths, and numbers such as timings, ports and addresses. */
function steady(output: string): string {
  return output.replace(/[\\/](?:tmp|temp|var\/folders)[\\/]\S*/gi, '<temp>').replace(/\d[\da-fx.]*/gi, '#');
}
