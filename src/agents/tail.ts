/** A report stands at the end of a reply, so it is the start that gives way. */
const REPLY_LIMIT = 1_000_000;

/** The end of a text that may grow without bound. */
export class Tail {
  readonly #limit: number;
  #text = '';

  constructor(limit = REPLY_LIMIT) {
    this.#limit = limit;
  }

  add(text: string): void {
    this.#text += text;
    if (this.#text.length > 2 * this.#limit) this.#text = this.text;
  }

  get text(): string {
    return this.#text.slice(-this.#limit);
  }
}
