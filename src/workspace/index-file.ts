import { copyFile, rename, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { entryAt, withScratchFolder } from './disk.ts';
import { type Git, nulTerminated } from './git.ts';
import { UNFINISHED } from './junk.ts';

/** A file, link or submodule in a tree or an index. */
export interface Entry {
  path: string;
  mode: string;
  id: string;
}

export const ABSENT_MODE = '000000';
export const FILE_MODE = '100644';
export const SUBMODULE_MODE = '160000';

/** An index of Loop's own, over the files in the folder where `git` runs. */
export class IndexFile {
  readonly path: string;
  /** Runs with this index. */
  readonly git: Git;

  /** Lends a temporary index that holds a commit or tree. */
  static temporary<T>(git: Git, tree: string, use: (index: IndexFile) => Promise<T>): Promise<T> {
    return withScratchFolder(async (folder) => {
      const index = new IndexFile(git, join(folder, 'index'));
      await index.load(tree);
      return use(index);
    });
  }

  constructor(git: Git, path: string) {
    this.path = path;
    this.git = git.with({ env: { GIT_INDEX_FILE: path }, config: ['core.sparseCheckout=false', 'index.sparse=false'] });
  }

  /** Touches no file, and keeps what the index knows about those that stay the same. */
  async load(tree: string): Promise<void> {
    const args = ['read-tree', '--reset', '-i', tree];
    if ((await this.git.attempt(args)).ok) return;
    // A power cut can leave an index that git cannot read.
    await rm(this.path, { force: true });
    await this.git.run(args);
  }

  /** Takes these paths as they are on disk, present or not. */
  async stage(paths: string[]): Promise<void> {
    const present = new Set(paths.filter((path) => entryAt(this.git.folder, path)));
    await this.drop(paths.filter((path) => !present.has(path)));
    await this.#update(['--add', '--remove', '--replace', '--stdin'], [...present]);
  }

  drop(paths: string[]): Promise<void> {
    return this.#update(['--force-remove', '--stdin'], paths);
  }

  put(entries: Entry[]): Promise<void> {
    return this.#update(
      ['--index-info'],
      entries.map(({ mode, id, path }) => `${mode} ${id}\t${path}`),
    );
  }

  writeTree(): Promise<string> {
    // Otherwise git looks up every file in each folder that has changed.
    return this.git.run(['write-tree', '--missing-ok']);
  }

  async refresh(): Promise<void> {
    await this.git.run(['update-index', '-q', '--ignore-submodules', '--refresh', '--force-write-index']);
  }

  /** Writes files from the index to disk, in place of whatever is in their way. */
  async checkOut(paths: string[], option: '--index' | `--prefix=${string}/`): Promise<void> {
    if (paths.length > 0) await this.git.run(['checkout-index', '-f', option, '-z', '--stdin'], nulTerminated(paths));
  }

  async copyTo(path: string): Promise<IndexFile> {
    // Git rereads files that are as new as the index. A copy with a later time would hide an edit in that second.
    const { mtime } = await stat(this.path);
    await copyFile(this.path, path + UNFINISHED);
    await utimes(path + UNFINISHED, mtime, new Date(mtime.getTime() - 1));
    await rename(path + UNFINISHED, path);
    return new IndexFile(this.git, path);
  }

  async #update(options: string[], lines: string[]): Promise<void> {
    if (lines.length > 0) await this.git.run(['update-index', '-z', ...options], nulTerminated(lines));
  }
}
