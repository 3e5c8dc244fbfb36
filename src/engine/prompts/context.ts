import { posix } from 'node:path';
import { openIssues } from '../../core/issues.ts';
import { causeOf } from '../../core/judging.ts';
import { bullets, code, fenced, paragraphs, section } from '../../core/markdown.ts';
import { baselineOf, isLargePlan, nextTasks } from '../../core/standing.ts';
import type { CheckRun, Criterion, Issue, RunState, Task } from '../../core/state.ts';
import { clip, clipMiddle, listSome, oneLine, unique } from '../../core/text.ts';

const MAX_SOLUTION = 6000;
const MAX_OUTPUT = 6000;
const MAX_ISSUES = 20;
const NEARBY_TASKS = 2;

/** What later steps need from earlier ones. It is bounded: it does not grow with tasks done or cycles used. */
export function contextSummary(state: RunState, criteria: Criterion[] = state.design?.criteria ?? []): string {
  const { design } = state;
  // A spec's one criterion is its goal, which the prompt has already.
  const named = criteria.map(({ id, text }) => `${id}: ${state.designs === 0 ? 'the goal' : text}`);
  const assumed = (design?.questions ?? []).map(({ question, assumption }) => `${question} Assumed: ${assumption}`);
  return paragraphs(
    section('Solution', clipMiddle(design?.solution || design?.summary || '', MAX_SOLUTION), bullets(assumed)),
    section('Criteria', bullets(named)),
  );
}

/** What the user has said beside the goal. */
export function standingOrders(state: RunState): string {
  const spec = state.source.kind === 'spec' ? state.source.spec : undefined;
  const plan = state.source.kind === 'plan' && state.source.path;
  const labelled = (label: string, entries: string[] = []): string[] =>
    entries.length > 0 ? [`${label}: ${entries.join('; ')}`] : [];
  const terms = [
    ...labelled('Allowed', spec && [...spec.allowed.paths, ...spec.allowed.prose]),
    ...labelled('Forbidden', spec && [...spec.forbidden.paths, ...spec.forbidden.prose]),
    ...labelled('Also required, as judged by the reviewer', spec?.rubric),
    ...labelled('Success means', spec?.success ? [spec.success] : []),
    ...labelled('When stuck, report "blocked". The user asks', spec?.escalation ? [oneLine(spec.escalation, 600)] : []),
    ...labelled('Their whole plan, to read for context', plan ? [fromFolder(state, plan)] : []),
  ];
  return section('From the user', bullets([...terms, ...state.guidance]));
}

export function commandsOf(state: RunState): string {
  const checks = state.checks.map(({ command, origin }) => {
    const run = baselineOf(state, command);
    const before = run && run.outcome !== 'passed' ? `: before the change it ${causeOf(run)}` : '';
    return `${code(command)}${origin === 'user' ? " (the user's)" : ''}${before}`;
  });
  return section('Checks', bullets(checks) || 'The project has none yet.');
}

export function proofsOf(state: RunState): string {
  const proofs = state.proofs.filter(({ before }) => before && before.as !== 'void');
  const lines = unique(proofs.map(({ command }) => command)).map((command) => {
    const alike = proofs.filter((proof) => proof.command === command);
    const files = unique(alike.flatMap((proof) => proof.files)).map((file) => fromFolder(state, file));
    return `${unique(alike.flatMap((proof) => proof.criteria)).join(', ') || 'From an earlier design'}: ${code(command)} (${listSome(files)})`;
  });
  return section('Proof tests', bullets(lines));
}

export function tasksOf(state: RunState): string {
  const tasks = nextTasks(state);
  const all = state.design?.tasks ?? [];
  const lines = bullets(tasks.map((task) => describeTask(state, task)));
  if (!isLargePlan(state) || !tasks[0]) return section('Tasks', lines);

  const recent = state.done.slice(-NEARBY_TASKS).map(({ title, summary }) => `${clip(title, 100)}: ${summary}`);
  const pending = all.filter((task) => !state.done.some(({ id }) => id === task.id));
  const coming = pending.slice(1, 1 + NEARBY_TASKS).map(({ title }) => clip(title, 100));
  return section(
    `Your task (${state.done.length + 1} of ${all.length})`,
    lines,
    'Do only this one. Other calls do the rest, so tests that wait for later tasks may still fail.',
    recent.length > 0 && `Just done:\n${bullets(recent)}`,
    coming.length > 0 && `Next:\n${bullets(coming)}`,
  );
}

export function describeTask(state: RunState, { id, title, files }: Task): string {
  const given = state.source.kind === 'plan' ? state.source.tasks.find((task) => task.id === id) : undefined;
  const where =
    files.length > 0
      ? ` (${listSome(
          files.map((file) => fromFolder(state, file)),
          20,
        )})`
      : '';
  return `${id}: ${title}${where}${given?.detail ? `\n${clip(given.detail, 4000).replace(/^/gm, '  ')}` : ''}`;
}

/** The open issues, with the output of each red command. */
export function issuesOf(state: RunState, title: string, ...sources: Issue['source'][]): string {
  const issues = openIssues(state, ...sources).toSorted((one, other) => one.severity.localeCompare(other.severity));
  const lines = issues.slice(0, MAX_ISSUES).map(({ id, severity, description, files, source }) => {
    const where =
      source === 'review' && files.length > 0 ? ` (${listSome(files.map((file) => fromFolder(state, file)))})` : '';
    return `${id} (${severity}): ${description}${where}`;
  });
  const reds = (state.rounds.at(-1)?.results ?? []).filter((result) => result.as === 'red');
  return section(title, bullets(lines), outputsOf(reds.map((result) => result.run)));
}

export function outputsOf(runs: CheckRun[]): string {
  const shown = runs
    .filter((run, index) => run.excerpt && runs.findIndex((other) => other.excerpt === run.excerpt) === index)
    .slice(0, 4);
  return paragraphs(
    ...shown.map((run) => fenced(`$ ${run.command}\n${clipMiddle(run.excerpt, MAX_OUTPUT / shown.length)}`)),
  );
}

/** A path as the agent would write it. */
export function fromFolder(state: RunState, path: string): string {
  return state.folder ? posix.relative(`/${state.folder}`, `/${path}`) : path;
}
