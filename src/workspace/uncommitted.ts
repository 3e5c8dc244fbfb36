import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { LOOP_FOLDER } from '../system/paths.ts';
import { type Change, pathsOf, statusOf } from './diffs.ts';
import { entryAt } from './disk.ts';
import type { Git } from './git.ts';
import { ABSENT_MODE, type Entry, type IndexFile } from './index-file.ts';
import { hasJunkName, listUntracked } from './junk.ts';

export interface UncommittedChange extends Change {
  /** The user's staged version, where that is also what they see. */
  staged?: Entry;
}

const MAX_NEW_FILE_BYTES = 100_000_000;

/** HEAD, and what the user has changed since: staged, unstaged or untracked. Their index is only read. */
export async function listUncommitted(git: Git): Promise<{ head: string | null; changes: UncommittedChange[] }> {
  const status = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
  // One after the other, since audit A3 does this beside a step's commit, which needs a core too.
  const untracked = await listUntracked(git);
  const rows = await git.fields([...status, '--untracked-files=no', '--ignore-submodules=dirty']);
  const head = rows.map((row) => /^# branch\.oid (\w+)$/.exec(row)?.[1]).find(Boolean) ?? null;

  const changes = new Map<string, UncommittedChange>();
  for (const change of rows.filter((row) => !row.startsWith('#')).map(parseRow)) {
    const isJunk = change.status === 'added' ? hasJunkName(change.path) : change.path.startsWith(`${LOOP_FOLDER}/`);
    if (!isJunk) changes.set(change.path, change);
  }
  // A repository inside the user's checkout is another project, or another worktree of this one.
  for (const path of untracked.filter((path) => !path.endsWith('/'))) {
    changes.set(path, { path, status: changes.has(path) ? 'modified' : 'added' });
  }
  return { head, changes: [...changes.values()] };
}

/** False for a file that the user may not read, such as a container's, a name that is not UTF-8, and a new file over 100 MB. */
export function canStage(root: string, { path, status }: Change): boolean {
  try {
    const stats = entryAt(root, path);
    if (!stats?.isFile()) return stats !== undefined || !path.includes('\uFFFD');
    accessSync(join(root, path), constants.R_OK);
    return status !== 'added' || stats.size <= MAX_NEW_FILE_BYTES;
  } catch {
    return false;
  }
}

/** Brings these changes into an index that holds HEAD. */
export async function stageUncommitted(index: IndexFile, changes: UncommittedChange[]): Promise<void> {
  const kept = changes.filter(({ status }) => status !== 'deleted');
  await index.drop(pathsOf(changes.filter(({ status }) => status === 'deleted')));
  // The staged entry knows what the disk may not: a mode on Windows, a submodule's commit, a file that is not checked out.
  await index.put(kept.flatMap(({ staged }) => staged ?? []));
  await index.stage(pathsOf(kept.filter(({ path, staged }) => !staged || entryAt(index.git.folder, path)?.isFile())));
}

/** A row of `git status --porcelain=v2`: `1` for a changed path, `u` for one in conflict. */
function parseRow(row: string): UncommittedChange {
  const fields = row.split(' ');
  if (fields[0] === 'u') {
    const [, , , , oursMode = '', , diskMode = ''] = fields;
    return { path: fields.slice(10).join(' '), status: statusOf(oursMode, diskMode) };
  }
  const [, states = '', , headMode = '', mode = '', diskMode = '', , id = ''] = fields;
  const path = fields.slice(8).join(' ');
  if (!states.endsWith('.')) return { path, status: statusOf(headMode, diskMode) };
  return { path, status: statusOf(headMode, mode), staged: mode === ABSENT_MODE ? undefined : { path, mode, id } };
}
