import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { digest } from '../core/digest.ts';

/** Loop's folder in a project, as git spells it. */
export const LOOP_FOLDER = '.cursor/loop-cursor';

/** Loop's persistent folder for this user: what they have confirmed, and what Loop remembers. */
export function dataFolder(): string {
  const usual = process.platform === 'win32' ? localAppData() : join(homedir(), '.local', 'share');
  const given = process.env.XDG_DATA_HOME ?? '';
  return join(isAbsolute(given) ? given : usual, 'loop-cursor');
}

export const WORKTREES = 'loop-worktrees';

/**
 * Where runs keep their checkouts. No part of this path is hidden or has a space, since projects break on both: a static
 * file server, for one, refuses every file below a dot folder.
 */
export function worktreesFolder(): string {
  if (process.platform === 'win32') return join(localAppData(), WORKTREES);
  return join(homedir(), process.platform === 'darwin' ? 'Library' : '', WORKTREES);
}

/** The part of the data folder that belongs to one checkout. */
export function projectDataFolder(checkout: string): string {
  return join(dataFolder(), 'projects', projectName(checkout));
}

export function projectWorktreesFolder(checkout: string): string {
  return join(worktreesFolder(), projectName(checkout));
}

function projectName(checkout: string): string {
  return `${basename(checkout).replace(/\W+/g, '-').slice(0, 24)}-${digest(checkout, 8)}`;
}

function localAppData(): string {
  return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local');
}

/** The top of the git checkout that holds `folder`. It starts no process, so that `status` is instant. */
export function findCheckout(folder: string): string | undefined {
  for (let path = realpathSync.native(folder); ; path = dirname(path)) {
    if (existsSync(join(path, '.git'))) return path;
    if (path === dirname(path)) return undefined;
  }
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** `path` from `folder`, with forward slashes, as git spells it. */
export function gitPath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}
