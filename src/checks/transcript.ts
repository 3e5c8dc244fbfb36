const HALF_BYTES = 480_000;

/** A command's output as its log holds it: whole lines from its start and its end, under 1 MB in all. */
export class Transcript {
  /** Written over and over, since a new buffer for each chunk of a flood leaves the process tens of megabytes larger. */
  readonly #buffer = Buffer.allocUnsafe(4 * HALF_BYTES);
  #heldBytes = 0;
  #totalBytes = 0;
  #start: string | undefined;

  /** Takes the lines of one chunk, which is far smaller than the buffer. */
  add(lines: string[]): void {
    if (lines.length === 0) return;
    const bytes = this.#buffer.write(`${lines.join('\n')}\n`, this.#heldBytes);
    this.#heldBytes += bytes;
    this.#totalBytes += bytes;
    if (this.#heldBytes > 3 * HALF_BYTES) this.#dropMiddle();
  }

  text(): string {
    if (this.#totalBytes <= 2 * HALF_BYTES) return this.#held().toString();
    const start = this.#dropMiddle();
    const dropped = this.#totalBytes - Buffer.byteLength(start) - this.#heldBytes;
    return `${start}[… ${dropped.toLocaleString('en')} bytes left out …]\n${this.#held().toString()}`;
  }

  #held(): Buffer {
    return this.#buffer.subarray(0, this.#heldBytes);
  }

  /** Leaves only the end in the buffer, and returns the start. */
  #dropMiddle(): string {
    const held = this.#held();
    this.#start ??= held.toString('utf8', 0, held.lastIndexOf('\n', HALF_BYTES) + 1);
    if (held.length > HALF_BYTES) this.#heldBytes = held.copy(this.#buffer, 0, held.indexOf('\n', -HALF_BYTES) + 1);
    return this.#start;
  }
}
