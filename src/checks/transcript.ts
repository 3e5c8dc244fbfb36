const HALF_BYTES = 480_000;

/** A command's output as its log holds it: whole lines from its start and its end, under 1 MB in all. */
export class Transcript {
  #start: Buffer | undefined;
  #rest: Buffer[] = [];
  #restBytes = 0;
  #totalBytes = 0;

  add(lines: string[]): void {
    if (lines.length === 0) return;
    const bytes = Buffer.from(`${lines.join('\n')}\n`);
    this.#rest.push(bytes);
    this.#restBytes += bytes.length;
    this.#totalBytes += bytes.length;
    if (this.#restBytes > 4 * HALF_BYTES) this.#dropMiddle();
  }

  text(): string {
    if (this.#totalBytes <= 2 * HALF_BYTES) return Buffer.concat(this.#rest).toString();
    const [start, end] = this.#dropMiddle();
    const dropped = this.#totalBytes - start.length - end.length;
    return `${start.toString()}[… ${dropped.toLocaleString('en')} bytes left out …]\n${end.toString()}`;
  }

  #dropMiddle(): [Buffer, Buffer] {
    const held = Buffer.concat(this.#rest);
    this.#start ??= held.subarray(0, held.lastIndexOf('\n', HALF_BYTES) + 1);
    const end = held.length > HALF_BYTES ? held.subarray(held.indexOf('\n', -HALF_BYTES) + 1) : held;
    this.#rest = [end];
    this.#restBytes = end.length;
    return [this.#start, end];
  }
}
