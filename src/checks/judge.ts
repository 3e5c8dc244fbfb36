import type { Outcome } from '../core/check.ts';
import { unique } from '../core/text.ts';
import { callsIn } from './calls.ts';
import { kindOf } from './find.ts';
import type { Invocation } from './invocation.ts';
import { absentFile, overlookedFile, reportsMissingProgram } from './missing.ts';
import { Report } from './readers/report.ts';
import type { Sighting } from './reading.ts';
import { echoedScripts, hidesFailures, runnerOf, runnersDueToReport, saysNoTestRan } from './runners.ts';

export interface Ending {
  exitCode: number | null;
  timedOut: boolean;
  /** The start and the end of what the command printed. */
  output: string;
}

export interface Judgement {
  outcome: Outcome;
  /** The reports that count. None if no runner that Loop reads took part. */
  reports: Report[];
  /** What the output itself does not say. */
  note?: string;
}

const LOAD_ERROR = new RegExp(
  [
    /ERR_MODULE_NOT_FOUND|Cannot find (module|package) '|^SyntaxError\b(?!.*JSON)/,
    /^(E +)?(ModuleNotFoundError|ImportError|IndentationError)\b|cannot load such file/,
    /\berror (TS|CS)\d+:|COMPILATION ERROR|^Execution failed for task '\S*compile|^\S+:\d+:\d+: (fatal )?error: /,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

/** For a command that runs no tests, such as setup. */
export function judgeByExitCode(invocation: Invocation, { exitCode, timedOut, output }: Ending): Judgement {
  if (timedOut) return { outcome: 'timed-out', reports: [] };
  if (exitCode === 0) return { outcome: 'passed', reports: [] };
  return { outcome: reportsMissingProgram(invocation.calls, output) ? 'missing' : 'failed', reports: [] };
}

/** Weighs what the runners reported, in the output or else in JUnit files, against how the command ended. */
export function judge(invocation: Invocation, ending: Ending, sightings: Sighting[], junit: () => Report[]): Judgement {
  const scripts = unique([...invocation.sources, ...echoedScripts(ending.output)]);
  const calls = scripts.flatMap(callsIn);
  const started = calls.flatMap((call) => runnerOf(call) ?? []);
  const succeeded = ending.exitCode === 0;
  const isStrict = !scripts.some(hidesFailures);
  // Loop's own shell has `pipefail`. That of a package script, which follows the command in `scripts`, does not.
  const losesExitCode = scripts
    .slice(1)
    .flatMap(callsIn)
    .some(({ diverted }) => diverted);
  // To a build or a linter, code that does not compile is a plain failure.
  const loadsTests = started.length > 0 || ['test', 'other'].includes(kindOf(invocation.command));

  const own = sightings
    .filter((sighting) => !isEnclosed(sighting, sightings))
    .filter((sighting) => !(isStrict && !losesExitCode && isQuotedFailure(sighting, sightings, started, succeeded)))
    .filter(({ report }) => loadsTests || report.named.unloaded === 0);
  const due = runnersDueToReport(calls, invocation);
  const printed = own.map(({ report }) => report);
  const isUncounted = printed.some((report) => report.isUncounted && !due.includes(report.runner));
  const written = printed.length === 0 ? junit() : [];
  const reports = [...printed, ...written];
  const as = (outcome: Outcome, note?: string): Judgement => ({ outcome, reports, note });

  if (ending.timedOut) return as('timed-out');
  if (reports.some(({ counts }) => counts.failed > 0)) return as('failed');
  if (!succeeded && reportsMissingProgram(calls, ending.output)) return as('missing');
  const ranNone = reports.every(({ counts }) => counts.passed === 0) && !isUncounted;
  const isEmptyHanded = ranNone && (!succeeded || reports.length > 0);
  const absent = isEmptyHanded ? absentFile(invocation, ending.output) : overlookedFile(invocation);
  if (absent) return as('missing', `There is no file ${absent}.`);
  if (reports.some(({ named }) => named.unloaded > 0)) return as('unloaded');

  const isUnfinished = own.some(({ closed }) => closed === undefined);
  const silent = written.length > 0 ? [] : due.filter((runner) => !printed.some((report) => report.runner === runner));
  if (ranNone && loadsTests && (!succeeded || silent.length > 0) && LOAD_ERROR.test(ending.output))
    return as('unloaded');
  if (!succeeded) return as(ranNone && reports.length > 0 && !isUnfinished ? 'no-tests' : 'failed');
  const endedEarly = 'The test runner exited with code 0 before it printed its summary.';
  if (isUnfinished) return as(ranNone ? 'no-tests' : 'failed', endedEarly);
  if (silent[0] && (ranNone || isStrict)) {
    return { outcome: 'no-tests', reports: [...reports, new Report(silent[0])], note: endedEarly };
  }
  if (isUncounted) return { outcome: 'passed', reports: [] };
  const isEmpty = reports.length > 0 ? ranNone : loadsTests && saysNoTestRan(ending.output);
  return as(isEmpty ? 'no-tests' : 'passed');
}

/** It was printed while another runner was running, so by one of that runner's tests. */
function isEnclosed({ lane, opened, closed = opened }: Sighting, all: Sighting[]): boolean {
  return all.some((outer) => outer.lane === lane && outer.opened < opened && closed < (outer.closed ?? 0));
}

/** A failure that cannot have been the command's own, since a runner that the command did start went on after it. */
function isQuotedFailure(inner: Sighting, all: Sighting[], started: string[], succeeded: boolean): boolean {
  const { report, opened, closed } = inner;
  const isBad = report.counts.failed > 0 || report.named.unloaded > 0 || closed === undefined;
  if (!isBad || (!succeeded && started.includes(report.runner))) return false;
  return all.some((later) => (later.closed ?? 0) > (closed ?? opened) && started.includes(later.report.runner));
}
