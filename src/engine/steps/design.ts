import { bullets, code, paragraphs, section } from '../../core/markdown.ts';
import { designSections, withoutReport } from '../../core/reply.ts';
import { DesignReport, sameId } from '../../core/reports.ts';
import type { Design, RunState, Task } from '../../core/state.ts';
import { clip, unique } from '../../core/text.ts';
import type { Bench } from '../bench.ts';
import { call } from '../call.ts';
import { contextSummary, describeTask } from '../prompts/context.ts';
import { designFacts, revisesRequirements } from '../prompts/prompts.ts';
import { admitted } from '../proposals.ts';
import { repoPath } from '../scope.ts';

const MAX_KEPT_SOLUTION = 20_000;

export async function design(bench: Bench, state: RunState): Promise<Design> {
  const { run } = bench;
  if (!revisesRequirements(state)) run.show('solution');
  const { report, prose } = await call(bench, state, {
    step: 'design',
    schema: DesignReport,
    facts: () => designFacts(state),
  });
  run.show('plan');

  const sections = designSections(prose);
  const hasHeadings = Object.values(sections).some(Boolean);
  const solution = hasHeadings ? sections.solution : withoutReport(prose).trim().slice(-2000);
  const planned = { ...report, solution: clip(solution, MAX_KEPT_SOLUTION), tasks: tasksOf(state, report) };
  // A plan that is only read, or drafted into a spec, must not recommend what the gates would deny.
  if (state.planOnly) planned.checks = await admitted(bench, state, planned.checks);
  for (const [name, text] of Object.entries({ ...sections, solution })) {
    if (text)
      run.folder.write(`artifacts/${name}.md`, `# ${name.replace(/^./, (first) => first.toUpperCase())}\n\n${text}\n`);
  }
  run.folder.write('artifacts/plan.md', await run.redact(planOf(state, planned)));
  run.folder.write(
    'artifacts/context-summary.md',
    `${contextSummary({ ...state, design: planned, designs: state.designs + 1 })}\n`,
  );
  return planned;
}

/** The tasks of the user's own plan stand: the design can only name their files. */
function tasksOf(state: RunState, report: DesignReport): Task[] {
  const proposed = report.tasks.map(({ id, title, files }) => ({
    id,
    title,
    files: files.map((file) => repoPath(state, file)),
  }));
  if (state.source.kind !== 'plan') return proposed;
  return state.source.tasks.map(({ id, title, files }) => {
    const named = proposed.find((task) => sameId(task.id, id))?.files ?? [];
    return { id, title, files: unique([...files, ...named]) };
  });
}

function planOf(state: RunState, plan: Design): string {
  return `${paragraphs(
    '# Plan',
    plan.summary,
    section('Criteria', bullets(plan.criteria.map(({ id, text, proof }) => `${id} (${proof}): ${text}`))),
    section('Tasks', bullets(plan.tasks.map((task) => describeTask(state, task)))),
    section('Checks', bullets(unique([...state.checks.map(({ command }) => command), ...plan.checks]).map(code))),
    section('Added setup', bullets(plan.setup.map(code))),
    section('Assumptions', bullets(plan.questions.map(({ question, assumption }) => `${question} ${assumption}`))),
  )}\n`;
}
