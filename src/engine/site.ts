import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { runCheck } from '../checks/run.ts';
import { findSetup } from '../checks/setup.ts';
import { saveFile } from '../config/saving.ts';
import { isDependencyFile } from '../core/dependency-files.ts';
import { causeOf } from '../core/judging.ts';
import type { CheckRun, RunState, Snapshot } from '../core/state.ts';
import { duration, listSome, unique } from '../core/text.ts';
import { holdsSecret } from '../gates/audits.ts';
import { readIfPresent } from '../system/files.ts';
import { Checkout } from '../workspace/checkout.ts';
import { listPaths } from '../workspace/listing.ts';
import { parentsOf } from '../workspace/disk.ts';
import { type Change, changesBetween, pathsOf } from '../workspace/diffs.ts';
import { guardSetup } from '../workspace/setup-guard.ts';
import { type Run, stepIdOf } from './run.ts';

/** What the last setup that succeeded here ran, on which commit, and the files that it made. */
const Stamp = z.object({ commands: z.array(z.string()), commit: z.string(), made: z.array(z.string()) });
type Stamp = z.infer<typeof Stamp>;

export interface Ran {
  run: CheckRun;
  passing: string[] | null;
  endedAt: number;
}

const MAX_NAMED_LEFTOVERS = 200;

/** One of a run's checkouts, as a place where Loop runs commands. */
export class Site {
  readonly checkout: Checkout;
  /** The folder in which commands run. */
  readonly cwd: string;
  readonly #run: Run;
  readonly #stampFile: string;
  readonly #name: string;
  #logs = 0;

  /** Without a branch, it is the clean checkout. */
  constructor(run: Run, path: string, branch?: string) {
    const { settings, folder } = run.state;
    this.#run = run;
    this.#name = branch ? 'worktree' : 'clean';
    this.#stampFile = join(run.places.scratch, `setup-of-${this.#name}.json`);
    this.checkout = new Checkout(run.repository, { path, branch, copy: copiesFor(settings.copy, folder) });
    this.cwd = join(this.checkout.path, folder);
  }

  async ensure(at: Snapshot): Promise<void> {
    const { isNew, missing } = await this.checkout.ensure(at.commit, this.#run.signal);
    if (isNew) this.#forgetSetup();
    await this.#arrive(missing);
  }

  /** What the branch held beyond `to` is pinned. */
  async moveTo(to: Snapshot): Promise<void> {
    const { repository, state } = this.#run;
    await repository.keep('tip', state.head.commit);
    if (this.#stamp()?.made.length) this.#forgetSetup();
    await this.#arrive(await this.checkout.moveTo(to.commit));
  }

  /** Leaves nothing but the commit and the copies. */
  async resetTo(to: Snapshot): Promise<void> {
    this.#forgetSetup();
    await this.#arrive(await this.checkout.resetTo(to.commit, this.#run.signal));
  }

  async remove(options: { deleteBranch?: boolean } = {}): Promise<void> {
    await this.checkout.remove({ holdsSecret, ...options });
  }

  /** Runs setup, unless it has run here with the same commands and dependencies. Returns the command that failed. */
  async setUp(at: Snapshot, setup: RunState['setup']): Promise<CheckRun | null> {
    const run = this.#run;
    // A manifest that the agent added implies a setup too.
    const implied = setup.source === 'lockfile' && findSetup(this.cwd, this.checkout.path, []);
    const own = implied && implied.source === 'lockfile' ? implied.commands : setup.commands;
    const commands = unique([...own, ...setup.added]);
    if (commands.length === 0 || (await this.#isSetUp(at, commands))) return null;

    this.#forgetSetup();
    const { value: failure, undone } = await guardSetup(run.repository, async () => {
      for (const command of commands) {
        const ran = await this.run(command, at, 'setup');
        if (ran.run.outcome !== 'passed') return ran.run;
      }
      return null;
    }).catch(async (error: unknown) => {
      await this.tidy();
      throw error;
    });
    if (undone.length > 0)
      await run.find('notice', `Loop undid what setup wrote to your repository: ${listSome(undone)}`);
    const changes = await this.checkout.changes();
    const made = await this.#noteLeftovers(changes.filter(({ status }) => status === 'added'));
    await this.checkout.restore(pathsOf(changes.filter(({ status }) => status !== 'added')));
    if (!failure) saveFile(this.#stampFile, JSON.stringify({ commands, commit: at.commit, made } satisfies Stamp));
    return failure;
  }

  /** Has setup run again, if it is more than an install and last ran on another commit. Says whether it will. */
  forgetOwnSetup(at: Snapshot, { source, added }: RunState['setup']): boolean {
    const stamp = this.#stamp();
    const isStale = stamp !== undefined && stamp.commit !== at.commit && (source !== 'lockfile' || added.length > 0);
    if (isStale) this.#forgetSetup();
    return isStale;
  }

  async run(command: string, at: Snapshot, purpose: 'check' | 'setup' = 'check'): Promise<Ran> {
    const { folder, state, signal, redact } = this.#run;
    const log = `artifacts/checks/${stepIdOf(state)}-${this.#name}-${++this.#logs}.log`;
    mkdirSync(dirname(folder.file(log)), { recursive: true });
    const { passing, ...result } = await runCheck(command, {
      runId: state.runId,
      cwd: this.cwd,
      top: this.checkout.path,
      userCheckout: folder.checkout,
      timeoutMs: state.settings.check_timeout_seconds * 1000,
      log: folder.file(log),
      purpose,
      signal,
      redact,
    });
    const where = this.#name === 'clean' ? ' on a clean checkout' : '';
    this.#run.log('check', `${command}${where}: ${causeOf(result)} (${duration(result.ms)})`);
    return { run: { ...result, tree: at.tree, log }, passing, endedAt: Date.now() };
  }

  /**
   * Takes out what checks left, but for what setup made.
   * @param look Sees the changes while they are still on disk.
   */
  async tidy(look?: (changes: Change[]) => void): Promise<Change[]> {
    const made = this.#stamp()?.made ?? [];
    const changes = (await this.checkout.changes()).filter(({ path }) => !isAmong(path, made));
    look?.(changes);
    await this.#noteLeftovers(changes.filter(({ status }) => status === 'added'));
    await this.checkout.restore(pathsOf(changes));
    return changes;
  }

  async #arrive(missing: string[]): Promise<void> {
    // Git keeps no empty folder, and a new package starts as one.
    mkdirSync(this.cwd, { recursive: true });
    if (missing.length > 0) await this.#run.find('notice', `The checkout lacks ${listSome(missing)}.`);
  }

  async #isSetUp(at: Snapshot, commands: string[]): Promise<boolean> {
    const stamp = this.#stamp();
    if (stamp?.commands.join('\n') !== commands.join('\n')) return false;
    if (stamp.commit === at.commit) return true;
    const since = await changesBetween(this.#run.repository, { base: stamp.commit, head: at.commit });
    return !pathsOf(since).some(isDependencyFile);
  }

  #stamp(): Stamp | undefined {
    const text = readIfPresent(this.#stampFile);
    return text ? Stamp.parse(JSON.parse(text)) : undefined;
  }

  #forgetSetup(): void {
    rmSync(this.#stampFile, { force: true });
  }

  /** Many files are remembered by their folders. */
  async #noteLeftovers(added: Change[]): Promise<string[]> {
    const files = pathsOf(added);
    const paths = unique(files.length > MAX_NAMED_LEFTOVERS ? files.map(await this.#newFolderOf()) : files);
    const known = new Set(this.#run.state.leftovers);
    if (paths.some((path) => !known.has(path))) this.#run.note({ kind: 'leftovers', paths });
    return paths;
  }

  /** Gives each file's highest folder that the head lacks, or else the file itself. */
  async #newFolderOf(): Promise<(file: string) => string> {
    const tracked = await listPaths(this.#run.repository, this.#run.state.head.commit);
    return (file) => {
      const folder = parentsOf(file).find((parent) => !tracked.has(parent));
      return folder ? `${folder}/` : file;
    };
  }
}

/** Whether a path is one of these files, or lies in one of these folders. */
export function isAmong(path: string, leftovers: string[]): boolean {
  return leftovers.some((entry) => (entry.endsWith('/') ? path.startsWith(entry) : path === entry));
}

/** A name in `copy` may be meant from the working folder or from the top. */
export function copiesFor(copy: string[], folder: string): string[] {
  return unique(copy.flatMap((pattern) => [pattern, ...(folder ? [`${folder}/${pattern}`] : [])]));
}
