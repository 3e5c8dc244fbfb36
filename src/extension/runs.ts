import * as vscode from 'vscode';
import type { RunEvent } from '../core/event.ts';
import type { RunState } from '../core/state.ts';
import { currentState, type RunHandle } from '../engine/handle.ts';
import { isClaimed } from '../store/lock.ts';
import { RunFolder, runIds } from '../store/run-folder.ts';
import { openCheckouts } from './folders.ts';
import { Run, type RunListener, unlessUnreadable } from './run.ts';
import { isTaken, TRAITS } from './view/traits.ts';

const PAGE = 20;
// File watchers miss a folder that is not there yet, is excluded, or lies above the workspace. A look costs microseconds.
const LOOK_EVERY_MS = 1000;
/** Every so many looks, the runs beyond the page are searched for one that a terminal has resumed. */
const DEEP_LOOK_EVERY = 10;

/** The newest runs of the open folders, and any older one that is live, wherever each was started. */
export class Runs implements vscode.Disposable {
  readonly #changes = new vscode.EventEmitter<{ run: Run; before: RunState } | undefined>();
  readonly #events = new vscode.EventEmitter<{ run: Run; event: RunEvent }>();
  /** Fires with nothing when only the list or the current run has changed. */
  readonly onDidChange = this.#changes.event;
  readonly onDidLog = this.#events.event;
  /** Resolves after the first look. */
  readonly ready: Promise<void>;
  hasMore = false;

  readonly #known = new Map<string, Run>();
  readonly #listener: RunListener = {
    changed: (run, before) => this.#changed(run, before),
    logged: (run, event) => this.#events.fire({ run, event }),
  };
  readonly #timer: NodeJS.Timeout;
  readonly #onTrouble: (error: unknown) => void;
  #current: Run | undefined;
  #limit = PAGE;
  #looks = 0;
  #looking: Promise<void> | undefined;

  constructor(onTrouble: (error: unknown) => void) {
    this.#onTrouble = onTrouble;
    this.ready = this.#look().then(() => {
      const [newest] = this.all;
      this.#current ??= newest && TRAITS.ended(newest.state) && !isTaken(newest.state) ? newest : undefined;
      this.#changes.fire(undefined);
    });
    this.#timer = setInterval(() => void this.#look(), LOOK_EVERY_MS);
  }

  /** Newest first. */
  get all(): Run[] {
    return [...this.#known.values()].toSorted((one, other) => other.id.localeCompare(one.id));
  }

  get live(): Run[] {
    return this.all.filter(({ state }) => TRAITS.live(state));
  }

  /** The one that the sidebar, the status bar and Problems are about. */
  get current(): Run | undefined {
    return this.#current;
  }

  get(id: string): Run | undefined {
    return this.#known.get(id);
  }

  select(run: Run): void {
    this.#current = run;
    this.#changes.fire(undefined);
  }

  /** Takes in a run that this window has started or resumed. */
  adopt(handle: RunHandle): Run {
    const run = this.#add(handle.folder, handle.state);
    run.follow(handle);
    return run;
  }

  async showMore(): Promise<void> {
    this.#limit += PAGE;
    await this.#looking;
    await this.#look();
  }

  dispose(): void {
    clearInterval(this.#timer);
    for (const run of this.#known.values()) run.leave();
  }

  #look(): Promise<void> {
    return (this.#looking ??= this.#list()
      .catch(this.#onTrouble)
      .finally(() => (this.#looking = undefined)));
  }

  async #list(): Promise<void> {
    const stored = openCheckouts()
      .flatMap((checkout) => runIds(checkout).map((id) => ({ checkout, id })))
      .toSorted((one, other) => (one.id < other.id ? 1 : -1));
    const isDeep = ++this.#looks % DEEP_LOOK_EVERY === 2;
    const before = `${this.#known.size} ${this.hasMore}`;
    const ids = new Set(stored.map(({ id }) => id));
    for (const run of this.#known.values()) if (!ids.has(run.id) && run.state.ending) this.#forget(run);

    for (const [index, { checkout, id }] of stored.entries()) {
      if (this.#known.has(id) || (index >= this.#limit && !isDeep)) continue;
      const folder = new RunFolder(checkout, id);
      if (index >= this.#limit && !isClaimed(folder)) continue;
      const state = await currentState(folder).catch(unlessUnreadable);
      if (state) this.#add(folder, state);
    }
    // An owner that is suspended must not hold up the others.
    for (const run of this.#known.values()) void run.refresh().catch(this.#onTrouble);
    this.hasMore = stored.slice(this.#limit).some(({ id }) => !this.#known.has(id));
    if (before !== `${this.#known.size} ${this.hasMore}`) this.#changes.fire(undefined);
  }

  #add(folder: RunFolder, state: RunState): Run {
    const known = this.#known.get(folder.runId);
    if (known) return known;
    const run = new Run(folder, state, this.#listener);
    this.#known.set(run.id, run);
    this.#changed(run, state);
    return run;
  }

  #forget(run: Run): void {
    this.#known.delete(run.id);
    if (this.#current === run) this.#current = undefined;
    this.#changes.fire(undefined);
  }

  /** A run that comes to life takes the stage, unless another live one has it. */
  #changed(run: Run, before: RunState): void {
    const hasBegun = !run.state.ending && (before === run.state || before.ending !== null);
    if (hasBegun && (!this.#current || this.#current.state.ending)) this.#current = run;
    this.#changes.fire({ run, before });
  }
}
