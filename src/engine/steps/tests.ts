import { posix } from 'node:path';
import { isDependencyFile } from '../../core/dependency-files.ts';
import { bullets, code, paragraphs, section } from '../../core/markdown.ts';
import { withoutReport } from '../../core/reply.ts';
import { type TestsReport, testsReport } from '../../core/reports.ts';
import { baselineOf } from '../../core/standing.ts';
import type { Proof, RunState, Snapshot } from '../../core/state.ts';
import { unique } from '../../core/text.ts';
import type { Written } from '../../core/work.ts';
import { holdsInlineTests, inlineTests } from '../../gates/inline-tests.ts';
import { matches } from '../../gates/scope.ts';
import { isRunBy, isTestFile } from '../../gates/test-files.ts';
import { readFiles } from '../../workspace/contents.ts';
import type { Bench } from '../bench.ts';
import { type Called, call } from '../call.ts';
import { outputsOf } from '../prompts/context.ts';
import { testsFacts } from '../prompts/prompts.ts';
import { admitted } from '../proposals.ts';
import { redBaseAfter } from '../red-base.ts';
import { stepIdOf } from '../run.ts';
import { repoPath } from '../scope.ts';

/** What a linter says of a name that the implementation is yet to bring. */
const STILL_TO_COME =
  /unresolved|(cannot|unable to|could not) (find|resolve|import)|undefined: |not found in|no-name-in-module|E0432|E0425/i;

export async function tests(bench: Bench, state: RunState): Promise<Written> {
  const listedIn = (report: TestsReport): string[] =>
    unique(report.tests.flatMap(({ files }) => files.map((file) => repoPath(state, file))));
  const schema = testsReport(state.design?.criteria ?? []);
  const called = await call(bench, state, { step: 'tests', schema, facts: () => testsFacts(state) }, listedIn);
  const { report, prose } = called;
  bench.run.show('write tests');

  // Until the state has this commit, the worktree is ahead of it, as after a kill.
  bench.isSettled = false;
  const { head, faults } = await lint(bench, state, called);
  const trusted = [...state.checks, ...state.proofs].map(({ command }) => command);
  const commands = await admitted(
    bench,
    state,
    report.tests.map(({ command }) => command),
    trusted,
  );
  const proofs = report.tests
    .filter(({ command, criteria }) => commands.includes(command) && criteria.length > 0)
    .map((entry): Proof => ({ ...entry, files: entry.files.map((file) => repoPath(state, file)), before: null }));
  const denied = report.tests.filter(({ command }) => !commands.includes(command));
  const redBase = await redBaseAfter(bench, state, head, listedIn(report));
  const frozen = await freeze(bench, state, redBase, proofs);

  const plan = bullets(proofs.map(({ criteria, command }) => `${criteria.join(', ')}: ${code(command)}`));
  bench.run.folder.write(
    'artifacts/test-plan.md',
    `${paragraphs('# Test plan', withoutReport(prose).trim(), section('Proofs', plan))}\n`,
  );
  bench.isSettled = true;
  return {
    ...called,
    ...frozen,
    head,
    summary: report.summary,
    proofs,
    redBase,
    faults: [
      ...faults,
      ...denied.map(({ command }) => `A gate denied ${code(command)}. Give a command that only runs the tests.`),
      ...called.putBack
        .filter(({ path }) => isTestFile(path) || holdsInlineTests(path))
        .map(({ path, reason }) => `Loop put back ${path}. ${reason}`),
    ],
  };
}

/** Frozen tests cannot be tidied later. So what a formatter does to them is kept, and what a linter says of them goes back. */
async function lint(
  bench: Bench,
  state: RunState,
  called: Called<TestsReport>,
): Promise<{ head: Snapshot; faults: string[] }> {
  const { worktree } = bench;
  const { changed, message } = called;
  const linters = state.checks.filter(({ kind }) => kind === 'lint');
  const own = changed.filter(isTestFile);
  let { head } = called;
  const faults: string[] = [];
  if (linters.length === 0 || own.length === 0) return { head, faults };
  try {
    for (const { command } of linters) {
      const { run } = await worktree.run(command, head);
      const isNewlyRed = run.outcome === 'failed' && baselineOf(state, command)?.outcome === 'passed';
      if (
        isNewlyRed &&
        !STILL_TO_COME.test(run.excerpt) &&
        own.some((path) => run.excerpt.includes(posix.basename(path)))
      ) {
        faults.push(
          `Your tests fail a check. Mend all that is not due to the missing implementation.\n${outputsOf([run])}`,
        );
      }
    }
    const formatted = (await worktree.checkout.changes()).filter(({ path }) => own.includes(path));
    if (formatted.length > 0)
      head = await worktree.checkout.commit({
        parent: state.head.commit,
        paths: changed,
        message,
        stepId: stepIdOf(state),
      });
  } finally {
    await worktree.tidy();
  }
  return { head, faults };
}

/** The proof tests and their fixtures; not the scaffolding, which is the implementer's to fill. */
async function freeze(
  bench: Bench,
  state: RunState,
  redBase: Snapshot,
  proofs: Proof[],
): Promise<Pick<Written, 'frozen' | 'inline'>> {
  const { repository } = bench.run;
  const written = await bench.changedSince(state.base, redBase);
  const planned = state.design?.tasks.flatMap(({ files }) => files) ?? [];
  // A new file that the report lists and the plan does not is a test or a fixture, whatever its name.
  const isOwn = (path: string, command: string): boolean =>
    written.includes(path) &&
    !isDependencyFile(path) &&
    !holdsInlineTests(path) &&
    (!matches(path, planned) || isRunBy(path, [command]));
  const listed = proofs.flatMap(({ files, command }) =>
    files.filter((path) => isTestFile(path) || isOwn(path, command)),
  );
  const unlisted = written.filter((path) => isTestFile(path) && !planned.includes(path));

  const mixed = written.filter((path) => holdsInlineTests(path) && !isTestFile(path));
  const [old, now] = await Promise.all([
    readFiles(repository, state.base.commit, mixed),
    readFiles(repository, redBase.commit, mixed),
  ]);
  const inline = mixed.map((path): [string, string[]] => {
    const before = inlineTests(old.get(path) ?? '');
    return [
      path,
      [...inlineTests(now.get(path) ?? '')].filter(([name, text]) => before.get(name) !== text).map(([name]) => name),
    ];
  });
  return {
    frozen: unique([...state.frozen, ...unlisted, ...listed]),
    inline: Object.fromEntries(inline),
  };
}
