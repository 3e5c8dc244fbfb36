import { clip } from '../core/text.ts';
import type { Git } from './git.ts';
import { ABSENT_MODE, type Entry } from './index-file.ts';
import type { Repository } from './repository.ts';

export interface Change {
  path: string;
  status: 'added' | 'modified' | 'deleted';
}

export interface CountedChange extends Change {
  /** Both are 0 for a binary file. */
  linesAdded: number;
  linesDeleted: number;
}

/** From one commit to another. */
export interface Range {
  base: string;
  head: string;
}

/** A change as `--raw` reports it. */
export interface EntryChange extends Change {
  before: Omit<Entry, 'path'>;
  after: Omit<Entry, 'path'>;
}

export const RAW_FORMAT = ['--raw', '-z', '--no-abbrev', '--no-renames'];
const DIFF_TREE = ['diff-tree', '-r', '--ignore-submodules=none'];

/** A renamed file counts as one deleted and one added. */
export async function changesBetween(repository: Repository, { base, head }: Range): Promise<CountedChange[]> {
  const fields = await repository.git.fields([...DIFF_TREE, ...RAW_FORMAT, '--numstat', base, head, '--']);
  // Two fields of `--raw` for each file, then one of `--numstat` for each.
  const counts = fields.splice((fields.length / 3) * 2);
  return parseRaw(fields).map(({ path, status }, row) => {
    const [added, deleted] = counts[row]?.split('\t') ?? [];
    return { path, status, linesAdded: Number(added) || 0, linesDeleted: Number(deleted) || 0 };
  });
}

/** The patch, whatever its size, in git's default format. */
export function streamDiff(repository: Repository, { base, head }: Range): AsyncGenerator<Uint8Array> {
  return repository.git.stream([...DIFF_TREE, '--patch', '--find-renames', '--no-color', base, head, '--']);
}

/** The start of the patch: at most `limit` characters. */
export async function patchBetween(
  repository: Repository,
  range: Range,
  limit: number,
): Promise<{ text: string; isComplete: boolean }> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of streamDiff(repository, range)) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > limit) break;
  }
  return { text: clip(text, limit), isComplete: text.length <= limit };
}

export async function diffTrees(git: Git, from: string, to: string): Promise<EntryChange[]> {
  return parseRaw(await git.fields([...DIFF_TREE, ...RAW_FORMAT, from, to, '--']));
}

export function parseRaw(fields: string[]): EntryChange[] {
  return Array.from({ length: fields.length / 2 }, (_, row) => {
    const [oldMode = '', newMode = '', oldId = '', newId = ''] = fields[row * 2]?.slice(1).split(' ') ?? [];
    return {
      path: fields[row * 2 + 1] ?? '',
      status: statusOf(oldMode, newMode),
      before: { mode: oldMode, id: oldId },
      after: { mode: newMode, id: newId },
    };
  });
}

export function statusOf(oldMode: string, newMode: string): Change['status'] {
  if (newMode === ABSENT_MODE) return 'deleted';
  return oldMode === ABSENT_MODE ? 'added' : 'modified';
}

export function pathsOf(items: { path: string }[]): string[] {
  return items.map(({ path }) => path);
}
