import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange } from '../core/scope.ts';
import type { Snapshot } from '../core/state.ts';
import { entryAt } from './disk.ts';
import type { Git } from './git.ts';
import { type Entry, FILE_MODE, IndexFile, SUBMODULE_MODE } from './index-file.ts';
import type { Repository } from './repository.ts';

/** Null: there is no such file. Undefined: it is binary, over 5 MB, or a submodule. A link's text is its target. */
export type FileText = FileChange['after'];

export type Replacement = { path: string; text: string } | { path: string; from: string };

const MAX_TEXT_BYTES = 5_000_000;
/** Windows allows a command line 32,767 characters. */
const MAX_ARGUMENT_CHARACTERS = 24_000;

/** Has an entry for each path. */
export async function readFiles(
  repository: Repository,
  commit: string,
  paths: string[],
): Promise<Map<string, FileText>> {
  const texts = new Map<string, FileText>(paths.map((path) => [path, null]));
  const entries = await findEntries(repository.git, commit, paths);
  for (const { path } of entries) texts.set(path, undefined);
  const small = entries.filter(({ mode, size }) => mode !== SUBMODULE_MODE && size <= MAX_TEXT_BYTES);
  if (small.length === 0) return texts;

  const output = await repository.git.bytes(['cat-file', '--batch'], small.map(({ id }) => `${id}\n`).join(''));
  let offset = 0;
  for (const { path, size } of small) {
    const start = output.indexOf('\n', offset) + 1;
    texts.set(path, textOf(output.subarray(start, start + size)));
    offset = start + size + 1;
  }
  return texts;
}

/** Each path's text at `commit` and on disk in `folder`. Lines end in LF in both, since git may convert them. */
export async function compareWithDisk(
  repository: Repository,
  { commit, folder, paths }: { commit: string; folder: string; paths: string[] },
): Promise<FileChange[]> {
  const withLineFeeds = (text: FileText): FileText => text && text.replaceAll('\r\n', '\n');
  return [...(await readFiles(repository, commit, paths))].map(([path, before]) => ({
    path,
    before: withLineFeeds(before),
    after: withLineFeeds(readFromDisk(folder, path)),
  }));
}

/** A new commit on `commit`, on no branch. A file that its `from` commit lacks is deleted. */
export function replaceFiles(repository: Repository, commit: string, files: Replacement[]): Promise<Snapshot> {
  const { git } = repository;
  return IndexFile.temporary(git, commit, async (index) => {
    const taken = files.filter((file) => 'from' in file);
    await index.drop(taken.map(({ path }) => path));
    for (const source of new Set(taken.map(({ from }) => from))) {
      const paths = taken.filter(({ from }) => from === source).map(({ path }) => path);
      await index.put(await findEntries(git, source, paths));
    }
    for (const { path, text } of files.filter((file) => 'text' in file)) {
      const [old] = await findEntries(git, commit, [path]);
      const id = await index.git.run(['hash-object', '-w', '--stdin', `--path=${path}`], text);
      await index.put([{ path, id, mode: old?.mode.startsWith('100') ? old.mode : FILE_MODE }]);
    }
    return repository.createCommit(await index.writeTree(), commit, '[loop] Replace files for a check');
  });
}

/** The entries that a commit has at exactly these paths. */
export async function findEntries(git: Git, commit: string, paths: string[]): Promise<(Entry & { size: number })[]> {
  const batches: string[][] = [];
  let length = Infinity;
  for (const path of paths) {
    length += path.length + 3;
    if (length > MAX_ARGUMENT_CHARACTERS) {
      batches.push([]);
      length = path.length;
    }
    batches.at(-1)?.push(path);
  }
  const rows: string[][] = [];
  for (const batch of batches) rows.push(await git.fields(['ls-tree', '-r', '-l', '-z', commit, '--', ...batch]));
  const wanted = new Set(paths);
  return rows
    .flat()
    .map(parseRow)
    .filter(({ path }) => wanted.has(path));
}

function parseRow(row: string): Entry & { size: number } {
  const tab = row.indexOf('\t');
  const [mode = '', , id = '', size] = row.slice(0, tab).split(/ +/);
  return { path: row.slice(tab + 1), mode, id, size: Number(size) };
}

function readFromDisk(folder: string, path: string): FileText {
  const stats = entryAt(folder, path);
  if (stats?.isSymbolicLink()) return readlinkSync(join(folder, path));
  if (stats?.isFile()) return stats.size > MAX_TEXT_BYTES ? undefined : textOf(readFileSync(join(folder, path)));
  return stats?.isDirectory() && entryAt(folder, `${path}/.git`) ? undefined : null;
}

/** Git's own rule: a NUL near the start makes a file binary. */
function textOf(bytes: Buffer): FileText {
  return bytes.subarray(0, 8000).includes(0) ? undefined : bytes.toString();
}
