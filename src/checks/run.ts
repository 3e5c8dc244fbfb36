import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { LiveResult } from '../core/check.ts';
import { runShell } from '../system/shell.ts';
import { type Checkouts, type Environment, projectEnvironment } from './environment.ts';
import { excerptOf } from './excerpt.ts';
import { invocationOf } from './invocation.ts';
import { judge, judgeByExitCode } from './judge.ts';
import { LineSplitter } from './lines.ts';
import { watchJunitFiles } from './readers/junit.ts';
import { Reading } from './reading.ts';
import { resultsOf } from './results.ts';
import { Transcript } from './transcript.ts';

export interface CheckOptions extends Checkouts {
  runId: string;
  timeoutMs: number;
  signal: AbortSignal;
  /** The file to write the output to. */
  log: string;
  redact: (text: string) => Promise<string>;
  env?: Environment;
  /** A setup command's output is not read as tests: it ends `passed`, `failed`, `missing` or `timed-out`. */
  purpose?: 'check' | 'setup';
}

/** Runs one command and says what came of it. Rejects with the signal's reason on abort. */
export async function runCheck(command: string, options: CheckOptions): Promise<LiveResult> {
  const { runId, cwd, top, timeoutMs, signal, redact } = options;
  const invocation = invocationOf(command, cwd, top);
  const reading = options.purpose === 'setup' ? undefined : new Reading(invocation);
  const junit = reading && watchJunitFiles(invocation);
  const transcript = new Transcript();
  const splitters = { stdout: new LineSplitter(), stderr: new LineSplitter() };
  const take = (lines: string[]): void => {
    transcript.add(lines);
    for (const line of lines) reading?.read(line);
  };

  const start = performance.now();
  // One stream keeps the order in which things were printed: cargo names a binary on one and its tests on the other.
  const exit = await runShell(`exec 2>&1; ${command}`, {
    runId,
    cwd,
    timeoutMs,
    signal,
    env: checkEnvironment(options),
    onOutput: (text, stream) => take(splitters[stream].push(text)),
  });
  const ms = Math.round(performance.now() - start);
  take([...splitters.stdout.end(), ...splitters.stderr.end()]);

  const log = await redact(transcript.text());
  await mkdir(dirname(options.log), { recursive: true });
  await writeFile(options.log, log);

  const ending = { ...exit, output: invocation.shorten(log) };
  const judgement =
    reading && junit ? judge(invocation, ending, reading.end(), junit) : judgeByExitCode(invocation, ending);
  return {
    command,
    outcome: judgement.outcome,
    exitCode: exit.exitCode,
    ms,
    excerpt: await excerptOf(judgement, ending.output, redact),
    ...(await resultsOf(judgement.reports, redact)),
  };
}

function checkEnvironment(options: CheckOptions): Environment {
  const environment: Environment = {
    ...projectEnvironment(options),
    CI: '1',
    PAGER: 'cat',
    GIT_PAGER: 'cat',
    GIT_TERMINAL_PROMPT: '0',
    // NO_COLOR would fail a project's own tests of colour. Codes that are printed into a pipe are stripped instead.
    FORCE_COLOR: undefined,
    CLICOLOR_FORCE: undefined,
    PYTHONUNBUFFERED: '1',
    RUST_BACKTRACE: '0',
    ROOT_WORKTREE_PATH: options.userCheckout,
    ...options.env,
  };
  // These only make the runners name every test. Unlike `-v`, `-test.v` leaves go's other commands as they are.
  const pytestOptions = environment.PYTEST_ADDOPTS ?? process.env.PYTEST_ADDOPTS ?? '';
  return {
    ...environment,
    PYTEST_ADDOPTS: `${pytestOptions} -v -rfEp -o verbosity_test_cases=1`.trim(),
    GOFLAGS: `${environment.GOFLAGS ?? ''} -test.v=true`.trim(),
  };
}
