import type * as vscode from 'vscode';
import type { RunHandle } from '../engine/handle.ts';
import { execute, notify } from './messages.ts';
import { OWNED_RUNS } from './names.ts';
import type { Run } from './run.ts';
import type { Runs } from './runs.ts';
import { nameOf } from './view/run-name.ts';

/** A window that comes back sooner was reloaded. One that is opened later must not spend money unasked. */
const RELOAD_MS = 15 * 60_000;

/** The runs that live in this window's own process, which must outlast a reload of it. */
export class Ownership {
  readonly #memory: vscode.Memento;
  readonly #runs: Runs;
  readonly #handles = new Map<string, RunHandle>();
  /** Owned before the reload. The old process may not have let go of them yet. */
  readonly #inherited: Set<string>;
  #isClosing = false;

  constructor(memory: vscode.Memento, runs: Runs) {
    this.#memory = memory;
    this.#runs = runs;
    this.#inherited = new Set(memory.get<string[]>(OWNED_RUNS));
    runs.onDidChange((change) => {
      if (change?.run.state.ending && this.#inherited.delete(change.run.id)) void this.#takeUp(change.run);
    });
  }

  own(handle: RunHandle): Run {
    const run = this.#runs.adopt(handle);
    this.#inherited.delete(run.id);
    this.#handles.set(run.id, handle);
    this.#remember();
    void handle.ended.then(() => {
      if (this.#handles.get(run.id) === handle) this.#handles.delete(run.id);
      this.#remember();
    });
    return run;
  }

  owns(run: Run): boolean {
    return this.#handles.has(run.id);
  }

  /** Ends each run as interrupted, and leaves it remembered. */
  async release(): Promise<void> {
    this.#isClosing = true;
    const handles = [...this.#handles.values()];
    await Promise.allSettled(handles.map((handle) => handle.send({ kind: 'release' }).then(() => handle.ended)));
  }

  #remember(): void {
    if (!this.#isClosing) void this.#memory.update(OWNED_RUNS, [...this.#handles.keys(), ...this.#inherited]);
  }

  async #takeUp(run: Run): Promise<void> {
    const goal = nameOf(run.state, 80);
    if (run.state.ending?.cause === 'interrupted') {
      if (Date.now() - run.savedAt > RELOAD_MS) {
        notify('info', `Loop was interrupted when this window closed: ${goal}`, {
          Resume: () => execute('resume', run.id),
        });
      } else if (await execute('resume', run.id)) {
        notify('info', `Loop resumed after the window reloaded: ${goal}`, { Stop: () => execute('stop', run.id) });
      }
    }
    this.#remember();
  }
}
