import { randomInt } from 'node:crypto';
import { LoopError } from '../core/errors.ts';
import type { RunState } from '../core/state.ts';
import { listSome } from '../core/text.ts';
import { RunFolder, runIds } from './run-folder.ts';

/** A folder for a new run. Nothing is written yet. */
export function newRunFolder(checkout: string): RunFolder {
  const now = new Date();
  const stamp = now.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  const tail = (now.getUTCMilliseconds() * 1000 + randomInt(1000)).toString(16).padStart(5, '0');
  return new RunFolder(checkout, `${stamp}-${tail}`);
}

/** Newest first, and lazy, so that a caller who wants a few pays for a few. */
export function* storedRuns(checkout: string): Generator<RunFolder, undefined> {
  for (const runId of runIds(checkout)) {
    const folder = new RunFolder(checkout, runId);
    // A start that was killed before its first save is no run.
    if (folder.has('state.json') || folder.has('state.json.bak')) yield folder;
  }
}

/** The newest runs as they are stored, less any that cannot be read. */
export function* recentRuns(checkout: string, limit: number): Generator<{ folder: RunFolder; state: RunState }> {
  let left = limit;
  for (const folder of storedRuns(checkout)) {
    if (left-- <= 0) return;
    const state = loadIfReadable(folder);
    if (state) yield { folder, state };
  }
}

/** For what looks at many runs, where one that is damaged or from a newer Loop must not hide the rest. */
export function loadIfReadable(folder: RunFolder): RunState | undefined {
  try {
    return folder.load();
  } catch (error) {
    if (error instanceof LoopError) return undefined;
    throw error;
  }
}

/** The run whose id starts or ends with `name`, or else the newest. */
export function findRun(checkout: string, name?: string): RunFolder {
  if (name === undefined) {
    const newest = storedRuns(checkout).next().value;
    if (newest) return newest;
    throw new LoopError('input', 'This repository has no runs yet. Start one with: loop-cursor run --goal "…"');
  }
  const [match, ...others] = runIds(checkout).filter((runId) => runId.startsWith(name) || runId.endsWith(name));
  if (!match) throw new LoopError('input', `There is no run "${name}". See them with: loop-cursor list`);
  if (others.length > 0) throw new LoopError('input', `"${name}" fits several runs: ${listSome([match, ...others])}.`);
  return new RunFolder(checkout, match);
}
