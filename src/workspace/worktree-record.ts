import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { digest } from '../core/digest.ts';
import { LoopError } from '../core/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import { lstatIfPresent, removeAll, removeCheckout } from './disk.ts';
import { type Git, gitFailure } from './git.ts';
import { UNFINISHED } from './junk.ts';
import type { Repository } from './repository.ts';

const REGISTER_ATTEMPTS = 5;
/** What git keeps of an unfinished merge, cherry-pick, revert or rebase. */
export const OPERATION_FILES = [
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  'rebase-merge',
  'rebase-apply',
  'sequencer',
];

/** A linked worktree's folder, and git's record of it in `.git/worktrees`. */
export class WorktreeRecord {
  /** With its parents' links resolved, as git records it. */
  readonly folder: string;
  /** Named after the folder, so that even a half-made record is found again, and no other is ever touched. */
  readonly gitDir: string;
  /** Runs in the folder, whatever has become of its `.git` file. */
  readonly git: Git;
  readonly #repository: Repository;
  /** Exists beside the folder while that is being made or deleted. */
  readonly #marker: string;

  constructor(repository: Repository, path: string) {
    this.#repository = repository;
    this.folder = join(resolveExisting(dirname(path)), basename(path));
    if ([repository.root, repository.commonDir].some((users) => isWithin(this.folder, users))) {
      throw new LoopError('input', `${path} holds your own checkout, so Loop cannot use it as a worktree.`);
    }
    this.gitDir = join(repository.commonDir, 'worktrees', `loop-${digest(this.folder)}`);
    this.#refuseIfAnothers();
    this.#marker = this.folder + UNFINISHED;
    const env = { GIT_DIR: this.gitDir, GIT_WORK_TREE: this.folder };
    this.git = repository.git.with({ folder: this.folder, env });
  }

  /** Whether the folder was once complete, so that what differs in it is someone's work. */
  get hasFiles(): boolean {
    if (existsSync(this.#marker) || !lstatIfPresent(this.folder)?.isDirectory()) return false;
    const names = readdirSync(this.folder);
    return names.includes('.git') || (names.length > 0 && existsSync(this.gitDir));
  }

  /** Replaces the folder with an empty one. Until `fill` has ended, it counts as half-made. */
  async create(fill: () => Promise<void>): Promise<void> {
    await this.#clear();
    mkdirSync(this.folder);
    await fill();
    rmSync(this.#marker);
  }

  async remove(patienceMs?: number): Promise<void> {
    await this.#clear(patienceMs);
    rmSync(this.#marker);
  }

  /** Makes git know the folder, and clears the locks of processes that have died. Touches none of its files. */
  async repair(commit: string): Promise<void> {
    if (!['HEAD', 'commondir'].every((name) => readIfPresent(join(this.gitDir, name)))) await this.#register(commit);
    for (const name of readdirSync(this.gitDir)) {
      if (name.endsWith('.lock') || name === 'locked') rmSync(join(this.gitDir, name), { force: true });
    }
    await this.#link();
    await removeAll(this.#staging);
  }

  /** Puts HEAD on the branch, or without one at the commit, and forgets any operation that was under way. */
  async setHead(branch: string | undefined, commit: string): Promise<void> {
    for (const name of [...OPERATION_FILES, 'HEAD.lock'])
      rmSync(join(this.gitDir, name), { recursive: true, force: true });
    await this.#link();
    const ref = branch && `refs/heads/${branch}`;
    if (readIfPresent(join(this.gitDir, 'HEAD'))?.trim() === (ref ? `ref: ${ref}` : commit)) return;
    await this.git.run(ref ? ['symbolic-ref', 'HEAD', ref] : ['update-ref', '--no-deref', 'HEAD', commit]);
  }

  /** A copy of a repository has the original's runs, but must not take over or delete their worktrees. */
  #refuseIfAnothers(): void {
    const record = /^gitdir: (.+)/.exec(readIfPresent(join(this.folder, '.git')) ?? '')?.[1];
    if (!record || basename(record) !== basename(this.gitDir) || !existsSync(record)) return;
    const owner = realpathSync.native(join(record, '../..'));
    if (owner === this.#repository.commonDir) return;
    throw new LoopError(
      'input',
      `This run belongs to the repository ${owner}, of which yours is a copy. Use it there.`,
    );
  }

  /** Git names a record after the worktree's folder and wants that empty, so the record is made for a stand-in. */
  get #staging(): string {
    return join(dirname(this.folder), basename(this.gitDir));
  }

  async #register(commit: string): Promise<void> {
    const git = this.#repository.git.with({ config: ['core.sparseCheckout=false'] });
    const args = ['worktree', 'add', '--detach', '--no-checkout', this.#staging, commit];
    for (let attempt = 1; ; attempt++) {
      await Promise.all([removeAll(this.gitDir), removeAll(this.#staging)]);
      const { ok, stderr } = await git.attempt(args);
      if (ok) return;
      // Git fails on a record that another run is writing or deleting in that instant.
      if (attempt === REGISTER_ATTEMPTS) throw gitFailure(args, stderr);
      await sleep(50 * attempt);
    }
  }

  async #link(): Promise<void> {
    const dotGit = join(this.folder, '.git');
    const pointer = `gitdir: ${withSlashes(this.gitDir)}\n`;
    if (!lstatIfPresent(dotGit)?.isFile() || readIfPresent(dotGit) !== pointer) {
      await removeAll(dotGit);
      writeFileSync(dotGit, pointer);
    }
    const [back, backPointer] = [join(this.gitDir, 'gitdir'), `${withSlashes(dotGit)}\n`];
    if (readIfPresent(back) !== backPointer) await writeFileAtomic(back, backPointer, { fsync: false });
  }

  async #clear(patienceMs?: number): Promise<void> {
    mkdirSync(dirname(this.folder), { recursive: true });
    writeFileSync(this.#marker, '');
    // Without this file git overlooks the record, whatever else is left of it.
    rmSync(join(this.gitDir, 'gitdir'), { force: true });
    await Promise.all([removeCheckout(this.folder, patienceMs), removeAll(this.gitDir), removeAll(this.#staging)]);
  }
}

function resolveExisting(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(resolveExisting(dirname(path)), basename(path));
}

function withSlashes(path: string): string {
  return process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
}
