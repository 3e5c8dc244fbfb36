import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LoopError } from '../core/errors.ts';
import { childEnvironment, isProgram, programsOnPath } from './environment.ts';
import { endTree, newTag, TAG_VARIABLE } from './process-tree.ts';

export interface ShellOptions {
  runId: string;
  cwd: string;
  env?: Record<string, string | undefined>;
  /** Standard input. Unset: there is none. */
  input?: string;
  timeoutMs: number;
  signal: AbortSignal;
  onOutput(text: string, stream: 'stdout' | 'stderr'): void;
}

// Descriptor 3 closes when Loop dies, however it dies, and the watcher then ends the whole process group.
const WITH_LIFELINE = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$0" -o pipefail -c "$1" 3<&-';
const DRAIN_MS = 2000;

/** Runs a command line in bash. Nothing that it started outlives it. Rejects with the signal's reason on abort. */
export async function runShell(
  command: string,
  options: ShellOptions,
): Promise<{ exitCode: number | null; timedOut: boolean }> {
  options.signal.throwIfAborted();
  const bash = findBash();
  const posix = process.platform !== 'win32';
  const tag = newTag(options.runId);
  const child = spawn(bash, posix ? ['-c', WITH_LIFELINE, bash, command] : ['-o', 'pipefail', '-c', command], {
    cwd: options.cwd,
    env: childEnvironment({ ...options.env, [TAG_VARIABLE]: tag }),
    stdio: [options.input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe', posix ? 'pipe' : 'ignore'],
    detached: posix,
    windowsHide: true,
  });
  // A command need not read its input.
  child.stdin?.on('error', () => {}).end(options.input);
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => options.onOutput(text, stream));
  }
  const drained = new Promise((resolve) => child.once('close', resolve));

  let timedOut = false;
  const end = (): void => void endTree(child.pid, tag);
  const timer = setTimeout(() => {
    timedOut = true;
    end();
  }, options.timeoutMs);
  options.signal.addEventListener('abort', end);
  try {
    await once(child, 'exit');
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener('abort', end);
    // Windows may have given the id to another process by now.
    await endTree(posix ? child.pid : undefined, tag);
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })]);
    for (const pipe of child.stdio) pipe?.destroy();
  }
  options.signal.throwIfAborted();
  return { exitCode: child.exitCode, timedOut };
}

/** On Windows this is Git's own bash: the one on PATH may be WSL's, which sees other files and programs. */
export function findBash(): string {
  const besideGit = (git: string): string[] => ['..', '../..'].map((up) => join(dirname(git), up, 'bin', 'bash.exe'));
  const candidates =
    process.platform === 'win32' ? programsOnPath('git').flatMap(besideGit) : [...programsOnPath('bash'), '/bin/bash'];
  const bash = candidates.find(isProgram);
  if (!bash) throw new LoopError('input', 'Loop runs checks in bash and found none. Install bash, or Git for Windows.');
  return bash;
}

/** One word for bash, whatever it holds. */
export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
