import { realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { LoopError } from '../core/errors.ts';
import type { Snapshot } from '../core/state.ts';
import { oneLine, printable } from '../core/text.ts';
import { quote } from '../system/shell.ts';
import { Git, gitFailure } from './git.ts';
import { gitVersion } from './installation.ts';

const LOOP_IDENTITY = {
  GIT_AUTHOR_NAME: 'Loop',
  GIT_AUTHOR_EMAIL: 'loop@localhost',
  GIT_COMMITTER_NAME: 'Loop',
  GIT_COMMITTER_EMAIL: 'loop@localhost',
};

/** The user's checkout and the repository behind it, as one run sees them. */
export class Repository {
  /** The top of the user's checkout. */
  readonly root: string;
  /** The `.git` folder that all of the repository's checkouts share. */
  readonly commonDir: string;
  readonly runId: string;
  /** Runs in the user's checkout. */
  readonly git: Git;
  #identity: Record<string, string> = {};

  /** `root` is the top of a checkout. Throws if git is missing, too old, or will not open it. */
  static async open(root: string, runId: string): Promise<Repository> {
    const git = new Git({ folder: realpathSync.native(root), runId });
    const [, found] = await Promise.all([gitVersion(), git.attempt(['rev-parse', '--git-common-dir'])]);
    if (found.ok) return new Repository(git, realpathSync.native(resolve(git.folder, found.stdout)), runId);
    const message = /dubious ownership|unsafe repository/.test(found.stderr)
      ? `Git will not open ${root}, since another user owns it. If you trust it, run: git config --global --add safe.directory ${quote(root)}`
      : `Git cannot open ${root}: ${oneLine(found.stderr)}`;
    throw new LoopError('input', message);
  }

  private constructor(git: Git, commonDir: string, runId: string) {
    this.root = git.folder;
    this.commonDir = commonDir;
    this.runId = runId;
    this.git = git;
  }

  /** The commit that a revision such as `HEAD` names. Null if it names none. */
  async find(revision: string): Promise<Snapshot | null> {
    const { stdout } = await this.git.attempt(['rev-list', '-1', '--format=%T', '--end-of-options', revision, '--']);
    const [, commit, tree] = stdout.split(/\s/);
    return commit && tree ? { commit, tree } : null;
  }

  async snapshot(revision: string): Promise<Snapshot> {
    const found = await this.find(revision);
    if (!found) throw new LoopError('failure', `The commit ${revision} is no longer in ${this.root}.`);
    return found;
  }

  /** A commit counts as its own ancestor. */
  async isAncestor(ancestor: string, commit: string): Promise<boolean> {
    return (await this.git.attempt(['merge-base', '--is-ancestor', ancestor, commit])).ok;
  }

  /** Whether the user's index holds this file, or a file in this folder. */
  async isTracked(path: string): Promise<boolean> {
    return (await this.git.run(['ls-files', '-z', '--', path])) !== '';
  }

  emptyTree(): Promise<string> {
    return this.git.run(['mktree']);
  }

  /** Runs no hook and signs nothing. The author is the user if git knows who that is, else Loop. */
  async createCommit(tree: string, parent: string | null, message: string): Promise<Snapshot> {
    const args = ['commit-tree', '--no-gpg-sign', ...(parent ? ['-p', parent] : []), tree];
    const text = `${printable(message).trim()}\n`;
    const asKnown = await this.git.with({ env: this.#identity }).attempt(args, text);
    if (asKnown.ok) return { commit: asKnown.stdout, tree };
    const commit = await this.git.with({ env: LOOP_IDENTITY }).run(args, text);
    this.#identity = LOOP_IDENTITY;
    return { commit, tree };
  }

  /** Keeps a commit from garbage collection, and returns the ref that does. A name used again is overwritten. */
  async pin(name: string, commit: string): Promise<string> {
    const ref = `refs/loop/${this.runId}/${name}`;
    await this.updateOwnRef(ref, commit);
    return ref;
  }

  /** Pins under a name that no other commit takes. */
  keep(label: string, commit: string): Promise<string> {
    return this.pin(`${label}-${commit.slice(0, 12)}`, commit);
  }

  /** Null deletes it. Only the run's owner writes these refs, so a lock that outlasts git's wait is a dead one's. */
  async updateOwnRef(ref: string, commit: string | null): Promise<void> {
    const args = ['update-ref', '--no-deref', ...(commit ? [ref, commit] : ['-d', ref])];
    const { ok, stderr } = await this.git.attempt(args);
    if (ok) return;
    if (!stderr.includes(`${ref}.lock`)) throw gitFailure(args, stderr);
    await rm(join(this.commonDir, `${ref}.lock`), { force: true });
    await this.git.run(args);
  }
}
