import { statSync } from 'node:fs';
import type { Control } from '../core/ask.ts';
import { LoopError } from '../core/errors.ts';
import type { RunEvent } from '../core/event.ts';
import type { RunState } from '../core/state.ts';
import { answerRun, tellRun } from '../engine/control.ts';
import { attach, currentState, type RunHandle } from '../engine/handle.ts';
import { recentEvents } from '../store/events.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { Intent } from './view/run-view.ts';

export const MAX_FEED = 60;

export interface RunListener {
  changed(run: Run, before: RunState): void;
  logged(run: Run, event: RunEvent): void;
}

/** One run as this window knows it: stored, running here, or running in another process. */
export class Run {
  readonly folder: RunFolder;
  state: RunState;
  intent: Intent | undefined;
  readonly #listener: RunListener;
  #handle: RunHandle | undefined;
  #feed: RunEvent[] | undefined;
  #readAt: number;
  #refreshing: Promise<void> | undefined;

  constructor(folder: RunFolder, state: RunState, listener: RunListener) {
    this.folder = folder;
    this.state = state;
    this.#listener = listener;
    this.#readAt = this.savedAt;
  }

  get id(): string {
    return this.folder.runId;
  }

  /** The latest events that are worth showing. The log is read only once somebody looks. */
  get feed(): RunEvent[] {
    return (this.#feed ??= recentEvents(this.folder, 3 * MAX_FEED)
      .filter(isNews)
      .slice(-MAX_FEED));
  }

  get savedAt(): number {
    return statSync(this.folder.file('state.json'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }

  follow(handle: RunHandle): void {
    this.#handle?.leave();
    this.#handle = handle;
    this.#feed = undefined;
    handle.watch((update) => {
      if (this.#handle !== handle) return;
      if (update.kind === 'state') return this.#become(update.state);
      if (this.#feed && isNews(update.event)) this.#feed = [...this.#feed.slice(1 - MAX_FEED), update.event];
      this.#listener.logged(this, update.event);
    });
    void handle.ended.then((state) => {
      if (this.#handle !== handle) return;
      this.#handle = undefined;
      this.#become(state);
    });
    this.#become(handle.state);
  }

  /** Catches up with what other processes have done to it, and joins it if one of them runs it. */
  refresh(): Promise<void> {
    return (this.#refreshing ??= this.#catchUp()
      .catch(unlessUnreadable)
      .finally(() => (this.#refreshing = undefined)));
  }

  async send(control: Control): Promise<void> {
    if (this.#handle) await this.#handle.send(control);
    else if (control.kind === 'answer') await answerRun(this.folder, control.answer, control.id);
    else await tellRun(this.folder, control);
  }

  intend(intent: Intent | undefined): void {
    this.intent = intent;
    this.#become(this.state);
  }

  leave(): void {
    this.#handle?.leave();
  }

  async #catchUp(): Promise<void> {
    const { savedAt, state: known } = this;
    if (this.#handle || (known.ending && savedAt === this.#readAt)) return;
    const state = await currentState(this.folder);
    const handle = state.ending ? undefined : await attach(this.folder, true);
    // This window may have taken it up meanwhile.
    if (this.state !== known) return handle?.leave();
    this.#readAt = savedAt;
    if (handle) return this.follow(handle);
    this.#feed = undefined;
    this.#become(state);
  }

  #become(state: RunState): void {
    const before = this.state;
    this.state = state;
    if (state.ending && this.intent === 'pausing') this.intent = undefined;
    this.#listener.changed(this, before);
  }
}

/** A run that is not saved yet, is damaged, or has an owner that does not answer is tried again at the next look. */
export function unlessUnreadable(error: unknown): undefined {
  if (!(error instanceof LoopError)) throw error;
  return undefined;
}

function isNews({ kind }: RunEvent): boolean {
  return kind !== 'allow';
}
