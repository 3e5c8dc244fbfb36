import type { CheckRun, Snapshot } from '../core/state.ts';
import type { Run } from './run.ts';
import { Site } from './site.ts';

/** The clean checkout. It is made ready while the model works, and each use gets it as if freshly cloned. */
export class CleanSite {
  readonly #run: Run;
  readonly #site: Site;
  #queue: Promise<unknown> = Promise.resolve();
  #exists = false;
  /** The commit that is set up and still unused, and how its setup went. */
  #ready: { key: string; failure: CheckRun | null } | undefined;

  constructor(run: Run) {
    this.#run = run;
    this.#site = new Site(run, run.places.clean);
  }

  /** Starts on the files, most of which any later commit shares. */
  beginCheckout(at: Snapshot): void {
    void this.#enqueue(() => this.#ensure(at)).catch(() => {});
  }

  /** Starts on all that `useSetUp` needs. What fails here is tried again there. */
  beginSetup(at: Snapshot): void {
    void this.#enqueue(() => this.#prepare(at)).catch(() => {});
  }

  /** The commit's files and nothing else. */
  use<T>(at: Snapshot, use: (site: Site) => Promise<T>): Promise<T> {
    return this.#enqueue(async () => {
      await this.#reset(at);
      return use(this.#site);
    });
  }

  /** The commit, set up. `use` is told of the setup command that failed. */
  useSetUp<T>(at: Snapshot, use: (site: Site, failure: CheckRun | null) => Promise<T>): Promise<T> {
    return this.#enqueue(async () => {
      let failure = await this.#prepare(at);
      // A download that failed once is no reason for a repair.
      if (failure) failure = await this.#site.setUp(at, this.#run.state.setup);
      this.#ready = undefined;
      return use(this.#site, failure);
    });
  }

  idle(): Promise<void> {
    return this.#enqueue(() => Promise.resolve());
  }

  remove(): Promise<void> {
    return this.#enqueue(() => this.#site.remove());
  }

  async #prepare(at: Snapshot): Promise<CheckRun | null> {
    const { setup } = this.#run.state;
    const key = JSON.stringify([at.commit, setup]);
    if (this.#ready?.key === key) return this.#ready.failure;
    await this.#reset(at);
    const failure = await this.#site.setUp(at, setup);
    this.#ready = { key, failure };
    return failure;
  }

  async #reset(at: Snapshot): Promise<void> {
    this.#ready = undefined;
    await this.#ensure(at);
    await this.#site.resetTo(at);
  }

  async #ensure(at: Snapshot): Promise<void> {
    if (!this.#exists) await this.#site.ensure(at);
    this.#exists = true;
  }

  #enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }
}
