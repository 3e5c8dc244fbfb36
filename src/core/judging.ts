import { posix } from 'node:path';
import type { Check, CheckResult, TestResults } from './check.ts';
import type { CheckRun, Judged, Proof } from './state.ts';
import { duration, listSome, oneLine, plural } from './text.ts';

export type Judgement = Pick<Judged, 'as' | 'why'>;

const GREEN: Judgement = { as: 'green', why: '' };
const red = (why: string): Judgement => ({ as: 'red', why });

/** The user's and the design's checks must pass. A found one need only be no worse than at the baseline. */
export function judgeCheck(check: Check, run: CheckResult, baseline: CheckRun | undefined): Judgement {
  if (run.outcome === 'passed') return GREEN;
  if (check.origin !== 'found' || !baseline || baseline.outcome === 'passed') return red(causeOf(run));

  const fresh = newFailures(run.tests, [baseline]);
  if (fresh.length > 0) return red(`failed: ${listSome(fresh)}`);
  if (!isNoWorse(run, baseline)) return red(causeOf(run));
  return {
    as: 'tolerated',
    why: `${causeOf(run)}, as it did before the change${run.tests ? '' : ', so a new failure would not show'}`,
  };
}

function isNoWorse(run: CheckResult, baseline: CheckResult): boolean {
  const [now, then] = [run.tests, baseline.tests];
  if (run.outcome === 'no-tests' || run.outcome === 'missing' || run.outcome === 'timed-out') {
    return run.outcome === baseline.outcome;
  }
  // A suite that loads nothing has shown nothing, and one whose tests were never seen has no known failures.
  if (run.outcome === 'unloaded' && !now?.passed) return false;
  if (!now || !then) return !then && baseline.outcome !== 'no-tests' && !now?.failed;
  const failsAsBefore = now.failed + now.unloaded.length > 0 || then.failed + then.unloaded.length === 0;
  return failsAsBefore && now.failed <= then.failed && baseline.outcome !== 'no-tests';
}

/** All that is known beside a proof's own run. */
export interface Circumstances {
  baseline: CheckRun[];
  /** The names of the tests that passed, where the runner lists them. */
  passing: string[] | null;
}

/**
 * What a proof's run without the implementation shows.
 * @param known.isNew Whether the tests step wrote these tests, rather than pointing to old ones.
 * @param known.claimed The names that other proofs give as theirs.
 */
export function judgeBefore(
  proof: Proof,
  run: CheckRun,
  known: Circumstances & { isNew: boolean; claimed: string[] },
): NonNullable<Proof['before']> {
  if (run.outcome === 'passed') return { run, as: 'guard', failing: [] };
  if (run.outcome === 'missing' || run.outcome === 'no-tests') return { run, as: 'void', failing: [] };
  const { tests } = run;
  if (!tests || run.outcome === 'timed-out') return { run, as: 'red', failing: [] };

  // What failed before these tests were written says nothing about them.
  const fresh = known.isNew ? newFailures(tests, known.baseline) : [...tests.failing, ...tests.unloaded];
  const failing = fresh.filter((name) => tests.failing.includes(name));
  const own = failing.filter(isAmongNames(proof.names));
  if (own.length > 0) return { run, as: 'red', failing: own };
  // One criterion cannot borrow another's red test.
  if (known.passing?.some(isAmongNames(proof.names))) return { run, as: 'guard', failing: [] };
  const unclaimed = failing.filter((name) => proof.names.length === 0 || !isAmongNames(known.claimed)(name));
  const unnamed = tests.failed > tests.failing.length || (run.outcome === 'unloaded' && tests.unloaded.length === 0);
  const isRed = unclaimed.length > 0 || fresh.length > failing.length || unnamed;
  return { run, as: isRed ? 'red' : 'void', failing: unclaimed };
}

function isAmongNames(titles: string[]): (name: string) => boolean {
  return (name) => titles.some((title) => name.includes(title));
}

/**
 * A proof is green when the very tests that were red have run and passed. An exit code alone is not enough, since
 * the code under test can exit early, or have its tests skipped.
 * @param known.source The text of the proof's files.
 */
export function judgeProof(proof: Proof, run: CheckResult, known: Circumstances & { source: string }): Judgement {
  const { passing, baseline, source } = known;
  const { before } = proof;
  const [now, then] = [run.tests, before?.run.tests];
  const onlyOldFailures =
    now !== null &&
    now.failed + now.unloaded.length > 0 &&
    now.failed === now.failing.length &&
    run.outcome !== 'timed-out' &&
    newFailures(now, baseline).length === 0 &&
    !before?.failing.some((name) => now.failing.includes(name));
  if (run.outcome !== 'passed' && !onlyOldFailures) return red(causeOf(run));
  if (before?.as !== 'red') return GREEN;
  if (!now) return then ? red('ended without the results of its tests') : GREEN;

  const unseen = before.failing.filter((name) => now.skipping.includes(name) || (passing && !passing.includes(name)));
  if (unseen.length > 0) return red(`did not run the tests that were red: ${listSome(unseen)}`);
  const isNamed = passing !== null && before.failing.length > 0 && !then?.unloaded.length;
  if (isNamed) return GREEN;

  const loadedBefore = before.run.outcome === 'failed' && then && then.unloaded.length === 0;
  const excused = loadedBefore ? then.skipped : Math.max(0, ...baseline.map((old) => old.tests?.skipped ?? 0));
  const isOldSkip = (name: string): boolean =>
    [...baseline, before.run].some((old) => old.tests?.skipping.includes(name));
  if (now.skipped > excused || !now.skipping.every(isOldSkip)) return red(`skipped ${plural(now.skipped, 'test')}`);
  // A command that runs other files too says nothing of these by its count.
  if (passing && source && before.failing.length === 0) {
    const isOwn = (name: string): boolean => isAmongNames(proof.names)(name) || source.includes(titleStartOf(name));
    if (passing.some(isOwn)) return GREEN;
    if (!proof.files.some((file) => proof.command.includes(posix.parse(file).name)))
      return red(`passed no test of ${listSome(proof.files)}`);
  }
  const due = (then?.passed ?? 0) + Math.max(before.failing.length, 1);
  return now.passed < due ? red(`passed ${plural(now.passed, 'test')} where ${due} were due`) : GREEN;
}

/** The start of a test's own title, which is in its file even where the rest is computed. */
function titleStartOf(name: string): string {
  const title = name.split(/ › |::/).at(-1) ?? name;
  return (/^[^/[(]+/.exec(title)?.[0] ?? title).trim().slice(0, 12);
}

/** Tests that fail, and files that do not load, that did not at the baseline. */
function newFailures(tests: TestResults | null, baseline: CheckResult[]): string[] {
  const failuresOf = (of: TestResults | null): string[] => (of ? [...of.failing, ...of.unloaded] : []);
  const old = new Set(baseline.flatMap((run) => failuresOf(run.tests)));
  return failuresOf(tests).filter((name) => !old.has(name));
}

/** Why a run did not pass, to follow its command in a sentence. */
export function causeOf(run: CheckResult): string {
  switch (run.outcome) {
    case 'passed':
      return 'passed';
    case 'timed-out':
      return `timed out after ${duration(run.ms)}`;
    case 'no-tests':
      return 'collected no tests';
    case 'missing':
      return `could not run${tellingLine(run)}`;
    case 'unloaded':
      return `could not load its tests${tellingLine(run)}`;
    case 'failed':
      return run.tests?.failing.length
        ? `failed: ${listSome(run.tests.failing.map((name) => oneLine(name, 120)))}`
        : `failed with exit code ${run.exitCode ?? 'none'}${tellingLine(run)}`;
  }
}

/** A warning is not why a command failed, whatever its words. */
function tellingLine(run: CheckResult): string {
  const lines = run.excerpt.split('\n').filter((line) => line.trim());
  const isWarning = (one: string): boolean => /^\W*(npm )?(warn|\w*warning)\b|: \w*warning\b/i.test(one);
  const tells = (one: string): boolean => /error\b.*:|\berr_\w|not found|missing|cannot|no such/i.test(one);
  const line = lines.find((one) => tells(one) && !isWarning(one)) ?? lines.at(-1);
  return line ? ` (${oneLine(line)})` : '';
}
