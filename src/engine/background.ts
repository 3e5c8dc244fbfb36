import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LoopError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { reachOwner } from '../store/lock.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { bundled } from '../system/bundle.ts';
import { childEnvironment } from '../system/environment.ts';
import { readIfPresent } from '../system/files.ts';
import { withAgents } from './agents.ts';
import { tellRun } from './control.ts';
import { attach } from './handle.ts';

const START_LIMIT_MS = 90_000;

/**
 * Hands a run to a process of its own, which outlives the editor or terminal. A call that is under way is made again,
 * with its work kept. Resolves once that process owns the run.
 */
export async function sendToBackground(folder: RunFolder, key: string | undefined): Promise<void> {
  const state = folder.load();
  if (state.ending?.cause === 'complete') throw new LoopError('input', `Run ${state.runId} is complete.`);
  // A run that works is not given up for one that could not.
  await withAgents(key, state.settings, (agents) => agents.check());
  if ((await reachOwner(folder))?.socket.destroy()) await tellRun(folder, { kind: 'release' });
  const log = folder.file('background.log');
  const errors = openSync(log, 'w');
  const child = spawn(process.execPath, [bundled('cli.js'), 'resume', folder.runId, '--quiet', '--key-from-stdin'], {
    cwd: folder.checkout,
    env: childEnvironment({ ELECTRON_RUN_AS_NODE: process.versions.electron && '1' }),
    // With a pipe for its output, it would die with its parent.
    stdio: ['pipe', 'ignore', errors],
    detached: true,
    windowsHide: true,
  });
  closeSync(errors);
  child.on('error', () => {}).unref();
  child.stdin?.on('error', () => {}).end(key ?? '');

  for (
    const deadline = Date.now() + START_LIMIT_MS;
    child.exitCode === null && Date.now() < deadline;
    await sleep(100)
  ) {
    const handle = await attach(folder, false);
    if (handle) return handle.leave();
  }
  if (child.exitCode !== 0)
    throw new LoopError(
      'failure',
      `The run did not go on in the background. ${oneLine(readIfPresent(log) ?? '', 500)}`,
    );
}
