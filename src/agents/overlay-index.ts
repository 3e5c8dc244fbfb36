import { execFile } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { childEnvironment } from '../system/environment.ts';

/** Those of `paths` whose changes git would see, whatever a `.gitignore` says. */
export function trackedAmong(worktree: string, paths: string[]): Promise<string[]> {
  return tagged(worktree, paths, 'H');
}

/** Keeps tracked files out of the agent's own `git add -A`. A linked worktree's index is its own. */
export function hideChanges(worktree: string, paths: string[]): Promise<void> {
  return updateIndex(worktree, '--skip-worktree', paths);
}

export async function showChanges(worktree: string, paths: string[]): Promise<void> {
  await updateIndex(worktree, '--no-skip-worktree', await tagged(worktree, paths, 'S'));
}

async function tagged(worktree: string, paths: string[], tag: 'H' | 'S'): Promise<string[]> {
  if (paths.length === 0 || !existsSync(join(worktree, '.git'))) return [];
  const entries = new Set((await git(worktree, 'ls-files', '-tz', '--', ...paths)).split('\0'));
  return paths.filter((path) => entries.has(`${tag} ${path}`));
}

async function updateIndex(worktree: string, flag: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const update = (): Promise<string> => git(worktree, 'update-index', flag, '--', ...paths);
  try {
    await update();
  } catch {
    // No process of a call is alive here, so a lock was left by a git that ended with one.
    const lock = await git(worktree, 'rev-parse', '--git-path', 'index.lock');
    rmSync(resolve(worktree, lock.trim()), { force: true });
    await update();
  }
}

async function git(cwd: string, ...args: string[]): Promise<string> {
  const options = { cwd, env: childEnvironment(), timeout: 60_000, windowsHide: true };
  const plain = ['--literal-pathspecs', '-c', 'core.fsmonitor=false'];
  return (await promisify(execFile)('git', [...plain, ...args], options)).stdout;
}
