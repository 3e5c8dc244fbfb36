import { randomBytes } from 'node:crypto';
import type { Answer, Ask } from '../core/ask.ts';
import { LoopError } from '../core/errors.ts';

export type Question = Omit<Ask, 'id' | 'deadline'>;

interface Open {
  ask: Ask;
  key: string;
  answered: Promise<Answer | undefined>;
  settle(answer: Answer | undefined): void;
}

/** The questions that wait for the user. The first answer to each wins. */
export class Asks {
  readonly #open = new Map<string, Open>();
  readonly #onChange: (asks: Ask[]) => void;

  constructor(onChange: (asks: Ask[]) => void) {
    this.#onChange = onChange;
  }

  /**
   * Undefined when no answer comes in time.
   * @param key Equal for equal questions. One that is open already is joined, not asked twice.
   */
  ask(question: Question, key: string, timeoutMs: number): Promise<Answer | undefined> {
    const same = [...this.#open.values()].find((open) => open.key === key);
    if (same) return same.answered;

    const id = randomBytes(3).toString('hex');
    let resolve: (answer: Answer | undefined) => void;
    const answered = new Promise<Answer | undefined>((done) => {
      resolve = done;
    });
    const settle = (answer: Answer | undefined): void => {
      clearTimeout(timer);
      this.#open.delete(id);
      this.#changed();
      resolve(answer);
    };
    const timer = setTimeout(() => settle(undefined), timeoutMs);
    this.#open.set(id, { ask: { ...question, id, deadline: Date.now() + timeoutMs }, key, answered, settle });
    this.#changed();
    return answered;
  }

  answer(id: string, answer: Answer): void {
    const open = this.#open.get(id);
    if (!open) throw new LoopError('input', 'That question is no longer open.');
    open.settle(answer);
  }

  /** Leaves every open question unanswered. */
  withdraw(): void {
    for (const open of this.#open.values()) open.settle(undefined);
  }

  #changed(): void {
    this.#onChange([...this.#open.values()].map((open) => open.ask));
  }
}
