import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unique } from '../core/text.ts';
import { gitPath } from '../system/paths.ts';
import { diffTrees, type EntryChange, pathsOf, type Range } from './diffs.ts';
import { blockingParent, entryAt, removeAll, removeFile, withScratchFolder } from './disk.ts';
import { IndexFile, SUBMODULE_MODE } from './index-file.ts';
import { UNFINISHED } from './junk.ts';
import type { Repository } from './repository.ts';
import { type Conflict, mergeTrees } from './three-way.ts';
import { canStage, listUncommitted, stageUncommitted } from './uncommitted.ts';

export interface Taken {
  outcome: 'taken';
  /** The files that this changed. None: the user had it all already. */
  paths: string[];
  /** Where the outcome is not the verified tree. None: it is that tree exactly. */
  differences: string[];
}

/** Merges Loop's own commits into the user's files. Their index and HEAD stay, and a conflict or a trial changes nothing. */
export function apply(
  repository: Repository,
  { base, head }: Range,
  { isTrial = false } = {},
): Promise<Taken | Conflict> {
  return withScratchFolder(async (scratch) => {
    // The user's uncommitted files may hold secrets, so the objects made from them stay out of the repository.
    mkdirSync(join(scratch, 'info'));
    writeFileSync(join(scratch, 'info', 'alternates'), `${join(repository.commonDir, 'objects')}\n`);
    const git = repository.git.with({ env: { GIT_OBJECT_DIRECTORY: scratch } });
    const index = new IndexFile(git, join(scratch, 'index'));

    const user = await listUncommitted(git);
    await index.load(user.head ?? (await repository.emptyTree()));
    await stageUncommitted(
      index,
      user.changes.filter((change) => canStage(git.folder, change)),
    );

    // Status does not show an ignored or assume-unchanged file, so each one that the merge touches is read from disk.
    const read = new Set<string>();
    for (let touched = await diffTrees(git, base, head); ; ) {
      for (const { path } of touched) read.add(path);
      await index.stage(pathsOf(touched).filter((path) => entryAt(git.folder, path)?.isDirectory() === false));
      const ours = await index.writeTree();
      const merged = await mergeTrees(git, repository.commonDir, { base, ours, theirs: head });
      if (merged.outcome === 'conflict') return merged;
      const changes = await diffTrees(git, ours, merged.tree);
      touched = changes.filter(({ path }) => !read.has(path));
      if (touched.length > 0) continue;

      // A submodule is a repository of the user's, whose checkout Loop does not move.
      const files = changes.filter(({ before, after }) => ![before.mode, after.mode].includes(SUBMODULE_MODE));
      const obstacles = findObstacles(git.folder, files);
      if (obstacles.length > 0) return { outcome: 'conflict', paths: obstacles };
      const unapplied = changes.filter((change) => !files.includes(change));
      const differences = unique(pathsOf([...(await diffTrees(git, head, merged.tree)), ...unapplied]));
      await index.load(merged.tree);
      if (!isTrial) await writeAll(index, files, `.${repository.runId}${UNFINISHED}`);
      return { outcome: 'taken', paths: pathsOf(files), differences };
    }
  });
}

/** Files that git does not track and that these changes would destroy. */
export function findObstacles(root: string, changes: EntryChange[]): string[] {
  const deleted = new Set(pathsOf(changes.filter(({ status }) => status === 'deleted')));
  const inTheWay = ({ path, status, after }: EntryChange): string[] => {
    if (status === 'deleted' || after.mode === SUBMODULE_MODE) return [];
    const stats = entryAt(root, path);
    if (!stats) return [blockingParent(root, path) ?? []].flat();
    if (!stats.isDirectory()) return status === 'added' ? [path] : [];
    return readdirSync(join(root, path), { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory())
      .map((entry) => gitPath(root, join(entry.parentPath, entry.name)));
  };
  return unique(changes.flatMap(inTheWay)).filter((path) => !deleted.has(path));
}

/**
 * Everything that needs disk space is written aside first, then renamed into place. So a failure is undone, and a
 * kill leaves each file whole, old or new, for the next `apply` to finish.
 */
async function writeAll(index: IndexFile, changes: EntryChange[], stagingName: string): Promise<void> {
  const root = index.git.folder;
  const staging = join(root, stagingName);
  const written = pathsOf(changes.filter(({ status }) => status !== 'deleted'));
  const deleted = pathsOf(changes.filter(({ status }) => status === 'deleted'));
  const replaced = new Set(pathsOf(changes).filter((path) => entryAt(root, path)?.isDirectory() === false));
  const moveIn = (side: 'old' | 'new', path: string): void => {
    if (entryAt(root, path)?.isDirectory()) rmSync(join(root, path), { recursive: true });
    mkdirSync(dirname(join(root, path)), { recursive: true });
    renameSync(join(staging, side, path), join(root, path));
  };

  await removeAll(staging);
  const done: string[] = [];
  try {
    mkdirSync(staging);
    writeFileSync(join(staging, '.gitignore'), '*\n');
    await index.checkOut(written, `--prefix=${stagingName}/new/`);
    for (const path of replaced) {
      cpSync(join(root, path), join(staging, 'old', path), { verbatimSymlinks: true, preserveTimestamps: true });
    }
    for (const path of deleted) {
      removeFile(root, path);
      done.push(path);
    }
    for (const path of written) {
      moveIn('new', path);
      done.push(path);
    }
  } catch (error) {
    for (const path of done.reverse()) {
      if (replaced.has(path)) moveIn('old', path);
      else removeFile(root, path);
    }
    await removeAll(staging);
    throw error;
  }
  await removeAll(staging);
}
