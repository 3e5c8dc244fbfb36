import { bullets, paragraphs, section } from '../../core/markdown.ts';
import { withoutReport } from '../../core/reply.ts';
import { type ReviewReport, reviewReport } from '../../core/reports.ts';
import type { RunState } from '../../core/state.ts';
import { patchBetween } from '../../workspace/diffs.ts';
import type { Bench } from '../bench.ts';
import { call } from '../call.ts';
import { reviewFacts } from '../prompts/prompts.ts';
import { repoPath } from '../scope.ts';
import { deliverable } from './hand-over.ts';

/** A patch this short saves the reviewer a tool call. Of a longer one, the reviewer reads what it needs. */
const MAX_PATCH = 12_000;

export async function review(bench: Bench, state: RunState): Promise<ReviewReport> {
  const { run } = bench;
  if (state.settings.convergence_rounds > 1) bench.clean.beginSetup(await deliverable(bench, state));
  const facts = async (): Promise<string> => {
    const range = { base: state.base.commit, head: state.head.commit };
    const [files, patch] = await Promise.all([
      bench.changedSince(state.base, state.head),
      patchBetween(run.repository, range, MAX_PATCH),
    ]);
    return reviewFacts(state, files, patch.isComplete ? patch.text : '');
  };
  const { report, prose } = await call(bench, state, {
    step: 'review',
    schema: reviewReport(state.design?.criteria ?? []),
    facts,
  });

  const text = paragraphs(
    '# Review',
    report.summary,
    withoutReport(prose).trim(),
    section(
      'Criteria',
      bullets(report.criteria.map(({ id, met, evidence }) => `${id}: ${met ? 'met' : 'not met'}. ${evidence}`)),
    ),
    section('Issues', bullets(report.issues.map(({ severity, description }) => `${severity}: ${description}`))),
  );
  run.folder.write('artifacts/review.md', `${text}\n`);
  const issues = report.issues.map((issue) => ({ ...issue, files: issue.files.map((file) => repoPath(state, file)) }));
  return { ...report, issues };
}
