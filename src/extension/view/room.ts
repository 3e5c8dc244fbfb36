import { clip, printable } from '../../core/text.ts';
import type { Some } from '../protocol.ts';

/** A message must stay under 64 KB with its envelope. */
const MAX_BYTES = 60_000;

/** Builds a part of the view again, with less room each time, until it fits in one message. */
export function fitted<Part>(build: (room: Room) => Part): Part {
  for (let scale = 1; ; scale /= 2) {
    const part = build(new Room(scale));
    if (Buffer.byteLength(JSON.stringify(part)) < MAX_BYTES || scale < 1 / 1000) return part;
  }
}

/** Cuts text and lists to their usual limits, or to a fraction of them. */
export class Room {
  /** Whether nothing has been cut so far. */
  isWhole = true;
  readonly #scale: number;

  constructor(scale: number) {
    this.#scale = scale;
  }

  text(text: string, usualLimit: number): string {
    const limit = this.#limit(usualLimit, text.length);
    return printable(clip(text, limit));
  }

  some<Item, Shown>(items: readonly Item[], usualLimit: number, show: (item: Item) => Shown): Some<Shown> {
    const shown = items.slice(0, this.#limit(usualLimit, items.length)).map(show);
    return { items: shown, more: items.length - shown.length };
  }

  #limit(usual: number, length: number): number {
    const limit = Math.ceil(usual * this.#scale);
    if (length > limit) this.isWhole = false;
    return limit;
  }
}
