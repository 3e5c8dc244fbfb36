import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, lstatSync, readdirSync, renameSync, rmdirSync, rmSync, type Stats } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../core/errors.ts';
import { childEnvironment } from '../system/environment.ts';

/** What git would find at `path` below `root`: nothing, if the way there leads through a link or a file. */
export function entryAt(root: string, path: string): Stats | undefined {
  return blockingParent(root, path) === undefined ? lstatIfPresent(join(root, path)) : undefined;
}

/** The file or link that stands where `path` needs a folder. */
export function blockingParent(root: string, path: string): string | undefined {
  return parentsOf(path).find((parent) => lstatIfPresent(join(root, parent))?.isDirectory() === false);
}

/** `a` and `a/b`, for `a/b/c`. */
export function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

export function lstatIfPresent(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Deletes a file or link below `root`, and the folders that this leaves empty. */
export function removeFile(root: string, path: string): void {
  if (entryAt(root, path)?.isDirectory() !== false) return;
  rmSync(join(root, path));
  try {
    for (const parent of parentsOf(path).reverse()) rmdirSync(join(root, parent));
  } catch {
    // It holds something else.
  }
}

/** Deletes whatever is at `path`, read-only folders too. A link is deleted, never followed. */
export async function removeAll(path: string): Promise<void> {
  const options = { recursive: true, force: true, maxRetries: 3 };
  try {
    await rm(path, options);
  } catch (error) {
    if (!['EACCES', 'EPERM'].includes(codeOf(error) ?? '')) throw error;
    makeFoldersWritable(path);
    await rm(path, options);
  }
}

/**
 * As `removeAll`, for a whole checkout. The system's own `rm` is several times quicker, and follows no link either.
 * @param patienceMs After this long `rm` goes on alone, in a folder of another name, so `path` is free at once.
 */
export async function removeCheckout(path: string, patienceMs?: number): Promise<void> {
  if (process.platform === 'win32' || !lstatIfPresent(path)) return removeAll(path);
  const aside = `${path}.removed-${randomUUID()}`;
  renameSync(path, aside);
  const options = { cwd: '/', env: childEnvironment(), detached: true, stdio: 'ignore' } as const;
  const remover = spawn('rm', ['-rf', '--', aside], options);
  const signal = patienceMs === undefined ? undefined : AbortSignal.timeout(patienceMs);
  await once(remover, 'exit', { signal }).catch(() => {});
  if (signal?.aborted) remover.unref();
  else await removeAll(aside);
}

export async function withScratchFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'loop-git-'));
  try {
    return await use(folder);
  } finally {
    await removeAll(folder);
  }
}

function makeFoldersWritable(path: string): void {
  if (!lstatIfPresent(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of readdirSync(path)) makeFoldersWritable(join(path, name));
}
