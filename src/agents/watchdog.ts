import type { Fault } from '../core/capacity.ts';
import type { Settings } from '../core/settings.ts';
import { duration } from '../core/text.ts';

type Limits = Pick<Settings, 'stall_timeout_seconds' | 'command_timeout_seconds'>;

/** Watches one turn, and reports when the agent has made no progress for too long. */
export class Watchdog {
  readonly #limits: Limits;
  readonly #onSilence: (fault: Fault) => void;
  readonly #commands = new Set<string>();
  #judgements = 0;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(limits: Limits, onSilence: (fault: Fault) => void) {
    this.#limits = limits;
    this.#onSilence = onSilence;
    this.progress();
  }

  /** Starts the clock again. A command's output is not progress: a dev server prints for ever. */
  progress(): void {
    clearTimeout(this.#timer);
    if (this.#stopped || this.#judgements > 0) return;
    const running = this.#commands.size > 0;
    const ms = 1000 * (running ? this.#limits.command_timeout_seconds : this.#limits.stall_timeout_seconds);
    const message = running
      ? `A command of the agent's did not end within ${duration(ms)} (command_timeout_seconds).`
      : `The agent was silent for ${duration(ms)} (stall_timeout_seconds).`;
    this.#timer = setTimeout(() => this.#onSilence({ kind: 'silent', message }), ms);
  }

  commandStarted(id: string): void {
    this.#commands.add(id);
    this.progress();
  }

  commandEnded(id: string): void {
    this.#commands.delete(id);
    this.progress();
  }

  /** Stops the clock while a judgement, which has its own limit, may be waiting for a person. */
  async excusing<T>(judge: () => Promise<T>): Promise<T> {
    this.#judgements++;
    this.progress();
    try {
      return await judge();
    } finally {
      this.#judgements--;
      this.progress();
    }
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }
}
