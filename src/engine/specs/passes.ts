import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { runCheck } from '../../checks/run.ts';
import { saveFile } from '../../config/saving.ts';
import type { Spec } from '../../core/brief.ts';
import type { CheckResult } from '../../core/check.ts';
import { digest } from '../../core/digest.ts';
import { signatureOf } from '../../core/issues.ts';
import { causeOf } from '../../core/judging.ts';
import { plural } from '../../core/text.ts';
import { makeLoopFolder } from '../../store/run-folder.ts';
import { childEnvironment } from '../../system/environment.ts';
import { readIfPresent } from '../../system/files.ts';
import { findCheckout, gitPath, LOOP_FOLDER } from '../../system/paths.ts';
import { Repository } from '../../workspace/repository.ts';
import { listUncommitted } from '../../workspace/uncommitted.ts';
import type { Host } from '../host.ts';
import { settingsFor } from '../project.ts';
import { redactor } from '../run-log.ts';

/** One verification of a spec, for a loop that another tool drives. */
const SpecPass = z.object({
  at: z.number(),
  iteration: z.int(),
  status: z.enum(['success', 'continue', 'stop-escalate']),
  reason: z.string(),
  /** Digests: of the goal, of the failures, and of the files once the checks had run. */
  goal: z.string(),
  failures: z.string(),
  content: z.string(),
  /** Passes in a row, this one included, with the same failures and no edit between them. */
  alike: z.int(),
});
type SpecPass = z.infer<typeof SpecPass>;

const MAX_HISTORY = 200;
const MAX_HASHED_BYTES = 50_000_000;

export function passesOf(host: Pick<Host, 'cwd'>, file: string): SpecPass[] {
  try {
    return z.array(SpecPass).parse(JSON.parse(readIfPresent(`${recordOf(host.cwd, file)}.json`) ?? '[]'));
  } catch {
    return []; // A damaged history starts again.
  }
}

/** Runs the spec's commands on the user's own files. The count starts again after a success, or with another goal. */
export async function runSpecPass(
  host: Host,
  { file, spec, reset, signal }: { file: string; spec: Spec; reset: boolean; signal: AbortSignal },
): Promise<{ pass: SpecPass; results: CheckResult[] }> {
  const cwd = realpathSync.native(host.cwd);
  const top = findCheckout(cwd) ?? cwd;
  makeLoopFolder(top);
  const history = passesOf(host, file);
  const goal = digest(spec.goal);
  const last = history.at(-1);
  const previous = !reset && last?.goal === goal && last.status !== 'success' ? last : undefined;

  const isUnedited = previous?.content === (await contentOf(top));
  const { PATH, VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH } = childEnvironment();
  const results: CheckResult[] = [];
  for (const [index, command] of spec.checks.entries()) {
    const { passing: _, ...result } = await runCheck(command, {
      runId: 'spec',
      cwd,
      top,
      userCheckout: top,
      signal,
      redact: redactor(host.key),
      timeoutMs: settingsFor(host).settings.check_timeout_seconds * 1000,
      log: `${recordOf(cwd, file)}-${index + 1}.log`,
      // These are the user's own files, so their own environment is the right one.
      env: { PATH, VIRTUAL_ENV, CONDA_PREFIX, PYTHONPATH },
    });
    results.push(result);
  }

  const failed = results.filter(({ outcome }) => outcome !== 'passed');
  const failures = digest(failed.map(signatureOf).join());
  const iteration = (previous?.iteration ?? 0) + 1;
  const alike = previous && isUnedited && previous.failures === failures ? previous.alike + 1 : 1;
  const pass = {
    at: Date.now(),
    iteration,
    goal,
    failures,
    alike,
    content: await contentOf(top),
    ...decide(spec, failed, iteration, alike),
  };
  saveFile(`${recordOf(cwd, file)}.json`, JSON.stringify([...history, pass].slice(-MAX_HISTORY), null, 2));
  return { pass, results };
}

function decide(
  spec: Spec,
  [failure]: CheckResult[],
  iteration: number,
  alike: number,
): Pick<SpecPass, 'status' | 'reason'> {
  if (spec.checks.length === 0) {
    return {
      status: 'stop-escalate',
      reason: 'The spec has only a rubric, which no command can check. A person or a model must judge it.',
    };
  }
  if (!failure)
    return {
      status: 'success',
      reason: `Every command passed${spec.rubric.length > 0 ? '. The rubric is yet to be judged' : ''}`,
    };
  const cause = `\`${failure.command}\` ${causeOf(failure)}`;
  if (alike >= Math.max(spec.noProgress, 2)) {
    return {
      status: 'stop-escalate',
      reason: `No progress in ${plural(alike, 'iteration')} on unchanged files: ${cause}`,
    };
  }
  return iteration >= spec.maxCycles
    ? { status: 'stop-escalate', reason: `The cap of ${plural(spec.maxCycles, 'iteration')} is reached: ${cause}` }
    : { status: 'continue', reason: cause };
}

function recordOf(cwd: string, file: string): string {
  const top = findCheckout(cwd) ?? realpathSync.native(cwd);
  return join(top, LOOP_FOLDER, 'specs', digest(gitPath(top, realpathSync.native(file))));
}

/** Differs when the text of a file does, and not when one is merely saved again. */
async function contentOf(top: string): Promise<string> {
  const repository = findCheckout(top) && (await Repository.open(top, 'spec'));
  const uncommitted = repository && (await listUncommitted(repository.git));
  const hash = createHash('sha256').update((repository && (await repository.find('HEAD'))?.tree) ?? '');
  for (const path of (uncommitted ? uncommitted.changes.map((change) => change.path) : filesIn(top, '')).toSorted()) {
    const stats = lstatSync(join(top, path), { throwIfNoEntry: false });
    const isHashed = stats?.isFile() && stats.size <= MAX_HASHED_BYTES;
    hash.update(`\0${path}\0`).update(isHashed ? readFileSync(join(top, path)) : String(stats?.size));
  }
  return hash.digest('hex').slice(0, 16);
}

function filesIn(top: string, folder: string): string[] {
  return readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory()) return [join(folder, entry.name)];
    return /^(\.|node_modules$|__pycache__$|target$)/.test(entry.name) ? [] : filesIn(top, join(folder, entry.name));
  });
}
