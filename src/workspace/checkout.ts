import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange } from '../core/scope.ts';
import type { Snapshot } from '../core/state.ts';
import { refuseIfCheckedOut, stepTrailer } from './branches.ts';
import { compareWithDisk } from './contents.ts';
import { Copies } from './copies.ts';
import { type Change, pathsOf } from './diffs.ts';
import { entryAt, removeAll, removeFile } from './disk.ts';
import type { Git } from './git.ts';
import { IndexFile } from './index-file.ts';
import type { Repository } from './repository.ts';
import { scan } from './scan.ts';
import { findSecrets, type HoldsSecret } from './secrets.ts';
import { checkOutSubmodules, editedSubmodules, listSubmodules } from './submodules.ts';
import { WorktreeRecord } from './worktree-record.ts';

export interface CheckoutOptions {
  path: string;
  /** Unset: HEAD is detached. */
  branch?: string;
  /** The `copy` setting. */
  copy?: string[];
}

export interface Readiness {
  /** It was made from nothing, so it needs setup. */
  isNew: boolean;
  /** Submodules that could not be had, and links named in `copy` that lead out of the user's checkout. */
  missing: string[];
}

/** Deleting a large clean checkout takes seconds, for which no result should wait. */
const REMOVAL_PATIENCE_MS = 200;

/**
 * A checkout of Loop's own: a run's worktree, or its clean checkout. Call `ensure` first, and one method at a time.
 * Changes are told by a private index that holds Loop's last commit, so nothing that an agent does with git hides one.
 */
export class Checkout {
  readonly path: string;
  readonly #repository: Repository;
  readonly #branch: string | undefined;
  readonly #record: WorktreeRecord;
  readonly #copies: Copies;
  #last: Snapshot | undefined;
  /** When all its files were written, until git has been told to trust their times. */
  #filledAt: number | undefined;

  constructor(repository: Repository, { path, branch, copy = [] }: CheckoutOptions) {
    this.#repository = repository;
    this.#branch = branch;
    this.#record = new WorktreeRecord(repository, path);
    this.#copies = new Copies(copy, join(this.#record.gitDir, 'loop-copies'));
    this.path = this.#record.folder;
  }

  /**
   * Creates or repairs the checkout, with `commit` as Loop's last commit. Files that are there stay as they are, and
   * so does the branch: what either holds beyond `commit` shows in `changes`.
   */
  async ensure(commit: string, signal?: AbortSignal): Promise<Readiness> {
    const repository = this.#repository;
    const [last, tip] = await Promise.all([repository.snapshot(commit), this.#tip()]);
    const isNew = !this.#record.hasFiles;
    const missing: string[] = [];
    if (isNew) {
      await this.#record.create(async () => {
        await this.#record.repair(last.commit);
        await this.#refuseIfBranchIsInUse();
        missing.push(...(await this.#checkOut(await this.#rebuildFrom(last, tip), false, signal)));
      });
      this.#filledAt = Date.now();
      if (this.#last?.commit !== last.commit) await this.#index(signal).load(last.commit);
    } else {
      await this.#record.repair(last.commit);
      await this.#refuseIfBranchIsInUse();
      await this.#index(signal).load(last.commit);
      await this.#publish(tip ?? last);
    }
    this.#last = last;
    return { isNew, missing: [...missing, ...(await this.#copies.copyInto(this.path, repository.git, signal))] };
  }

  /** What differs from Loop's last commit, less ignored files, junk and copies. */
  async changes(signal?: AbortSignal): Promise<Change[]> {
    await this.#trustTimes(signal);
    const changes = await scan(this.#index(signal));
    return changes.filter(({ path, status }) => status !== 'added' || !this.#copies.has(path));
  }

  async submodules(): Promise<string[]> {
    return pathsOf(await listSubmodules(this.#git()));
  }

  /** Edits that `changes` does not show, since no commit here can hold them. */
  editedSubmodules(): Promise<string[]> {
    return editedSubmodules(this.#git());
  }

  /** The text of these files at Loop's last commit and now. */
  compare(paths: string[]): Promise<FileChange[]> {
    return compareWithDisk(this.#repository, { commit: this.#lastCommit().commit, folder: this.path, paths });
  }

  /** Puts these files back as Loop's last commit has them, and deletes those that it lacks. */
  async restore(paths: string[], signal?: AbortSignal): Promise<void> {
    if (paths.length === 0) return;
    const wanted = new Set(paths);
    const changes = (await this.changes(signal)).filter(({ path }) => wanted.has(path));
    this.#removeAdded(changes);
    const tracked = pathsOf(changes.filter(({ status }) => status !== 'added'));
    await this.#index(signal).checkOut(tracked, '--index');
    await this.#publish(this.#lastCommit());
    if (tracked.some((path) => entryAt(this.path, path)?.isDirectory())) await this.#fillSubmodules(false, signal);
  }

  /** Commits exactly `paths` on `parent` and moves the branch there. If that changes nothing, the result is `parent`. */
  async commit(
    step: { parent: string; paths: string[]; message: string; stepId: string },
    signal?: AbortSignal,
  ): Promise<Snapshot> {
    const last = this.#lastCommit();
    const parent = step.parent === last.commit ? last : await this.#repository.snapshot(step.parent);
    const { draft, tree } = await this.#draft(parent, step.paths, signal);
    const message = `${step.message.trim()}\n\n${stepTrailer(step.stepId)}`;
    const next = tree === parent.tree ? parent : await this.#repository.createCommit(tree, parent.commit, message);
    await this.#publish(next, draft);
    renameSync(draft.path, this.#index().path);
    this.#last = next;
    return next;
  }

  /** Saves these files as they are now to `refs/loop/<run>/<name>`, which it returns. The branch stays. */
  async pin(name: string, paths: string[], signal?: AbortSignal): Promise<string> {
    return this.#repository.pin(name, await this.#commitAside(paths, signal));
  }

  /** Makes the files and the branch match `commit`. Ignored files, junk and copies stay; other changes are lost. */
  async moveTo(commit: string, signal?: AbortSignal): Promise<string[]> {
    const missing = await this.#checkOut(await this.#repository.snapshot(commit), false, signal);
    // Deleting an added .gitignore brings to light what it hid.
    for (let isDone = false; !isDone; ) {
      const removed = this.#removeAdded(await this.changes(signal));
      isDone = !removed.some((path) => /(^|\/)\.gitignore$/.test(path) && !entryAt(this.path, path));
    }
    return missing;
  }

  /** As `moveTo`, and deletes every file that `commit` lacks. Only the copies are made again. */
  async resetTo(commit: string, signal?: AbortSignal): Promise<string[]> {
    const missing = await this.#checkOut(await this.#repository.snapshot(commit), true, signal);
    for (const path of await this.#index(signal).git.fields(['ls-files', '-z', '--others', '--directory'])) {
      await removeAll(join(this.path, path.replace(/\/$/, '')));
    }
    return [...missing, ...(await this.#copies.copyInto(this.path, this.#repository.git, signal))];
  }

  /**
   * Deletes the checkout, having pinned the branch and the uncommitted work, less secrets. A detached checkout holds
   * nobody's work, so nothing of it is pinned. Needs no `ensure`.
   */
  async remove(options: {
    holdsSecret: HoldsSecret;
    deleteBranch?: boolean;
    signal?: AbortSignal;
  }): Promise<{ pinned: string[]; withheld: string[] }> {
    const { holdsSecret, deleteBranch, signal } = options;
    const repository = this.#repository;
    if (deleteBranch) await this.#refuseIfBranchIsInUse();
    const tip = await this.#tip();
    const pinned = tip ? [await repository.keep('tip', tip.commit)] : [];
    let withheld = new Set<string>();
    if (this.#branch && this.#record.hasFiles) {
      this.#last = tip ?? (await repository.createCommit(await repository.emptyTree(), null, '[loop] A lost branch'));
      const { commit } = this.#last;
      await this.#record.repair(commit);
      await this.#index(signal).load(commit);
      await this.#copies.find(repository.git.with({ signal }));
      const changes = await this.changes(signal);
      withheld = await findSecrets(repository, { commit, folder: this.path, changes, holdsSecret, signal });
      const paths = pathsOf(changes).filter((path) => !withheld.has(path));
      if (paths.length > 0) pinned.push(await repository.keep('uncommitted', await this.#commitAside(paths, signal)));
    }
    await this.#record.remove(this.#branch ? undefined : REMOVAL_PATIENCE_MS);
    if (deleteBranch && tip) await repository.updateOwnRef(`refs/heads/${this.#branch}`, null);
    return { pinned, withheld: [...withheld] };
  }

  #git(signal?: AbortSignal): Git {
    return this.#repository.git.with({ folder: this.path, signal });
  }

  #index(signal?: AbortSignal): IndexFile {
    return new IndexFile(this.#record.git.with({ signal }), join(this.#record.gitDir, 'loop-index'));
  }

  /** At every look git rereads the files that are as new as the index, until that is written again in a later second. */
  async #trustTimes(signal?: AbortSignal): Promise<void> {
    if (this.#filledAt === undefined || Date.now() < this.#filledAt + 1000) return;
    this.#filledAt = undefined;
    await this.#index(signal).refresh();
  }

  #lastCommit(): Snapshot {
    if (!this.#last) throw new Error('The checkout is used before `ensure`.');
    return this.#last;
  }

  async #tip(): Promise<Snapshot | null> {
    return this.#branch ? this.#repository.find(`refs/heads/${this.#branch}`) : null;
  }

  /** A branch that is ahead holds all that is left of the half-done work. */
  async #rebuildFrom(last: Snapshot, tip: Snapshot | null): Promise<Snapshot> {
    if (!tip || tip.commit === last.commit) return last;
    if (await this.#repository.isAncestor(last.commit, tip.commit)) return tip;
    await this.#repository.keep('tip', tip.commit);
    return last;
  }

  async #refuseIfBranchIsInUse(): Promise<void> {
    if (this.#branch) await refuseIfCheckedOut(this.#repository, this.#branch, this.path);
  }

  /** Stages in a copy of the private index, so that a failure leaves that as it was. */
  async #draft(parent: Snapshot, paths: string[], signal?: AbortSignal): Promise<{ draft: IndexFile; tree: string }> {
    const draft = await this.#index(signal).copyTo(join(this.#record.gitDir, 'loop-draft'));
    rmSync(`${draft.path}.lock`, { force: true });
    if (parent.commit !== this.#lastCommit().commit) await draft.load(parent.commit);
    await draft.stage(paths);
    return { draft, tree: paths.length === 0 ? parent.tree : await draft.writeTree() };
  }

  async #commitAside(paths: string[], signal?: AbortSignal): Promise<string> {
    const last = this.#lastCommit();
    const { tree } = await this.#draft(last, paths, signal);
    return (await this.#repository.createCommit(tree, last.commit, '[loop] Uncommitted work, set aside')).commit;
  }

  /** Makes what git shows in the checkout (the branch, HEAD and the real index) agree with Loop. */
  async #publish({ commit }: Snapshot, index = this.#index()): Promise<void> {
    await Promise.all([
      this.#branch && this.#repository.updateOwnRef(`refs/heads/${this.#branch}`, commit),
      index.copyTo(join(this.#record.gitDir, 'index')),
    ]);
    await this.#record.setHead(this.#branch, commit);
    rmSync(join(this.#record.gitDir, 'index.lock'), { force: true });
  }

  async #checkOut(snapshot: Snapshot, pristine: boolean, signal?: AbortSignal): Promise<string[]> {
    await this.#trustTimes(signal);
    await this.#index(signal).git.run(['read-tree', '--reset', '-u', snapshot.commit]);
    this.#last = snapshot;
    await this.#publish(snapshot);
    return this.#fillSubmodules(pristine, signal);
  }

  #fillSubmodules(pristine: boolean, signal?: AbortSignal): Promise<string[]> {
    return checkOutSubmodules(this.#git(signal), this.#repository.root, pristine);
  }

  #removeAdded(changes: Change[]): string[] {
    const added = pathsOf(changes.filter(({ status }) => status === 'added'));
    for (const path of added) removeFile(this.path, path);
    return added;
  }
}
