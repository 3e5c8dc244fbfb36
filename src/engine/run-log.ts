import { MAX_EVENT_TEXT, type RunEvent } from '../core/event.ts';
import { clip, printable } from '../core/text.ts';
import { redact } from '../gates/secrets.ts';
import { appendEvent, mendLog } from '../store/events.ts';
import type { RunFolder } from '../store/run-folder.ts';

/** Far enough past what is kept that a secret which starts there is seen whole. */
const MAX_SCANNED = 10 * MAX_EVENT_TEXT;

/** Redacts secrets, and the API key whatever it looks like. */
export function redactor(key: string | undefined): (text: string) => Promise<string> {
  return (text) => redact(key ? text.replaceAll(key, '[redacted API key]') : text);
}

/** A run's events, in order, on their way to `events.jsonl` and to whoever watches. */
export class RunLog {
  readonly #folder: RunFolder;
  readonly #redact: (text: string) => Promise<string>;
  readonly #onEvent: (event: RunEvent) => void;
  #written: Promise<void>;

  constructor(folder: RunFolder, redacted: (text: string) => Promise<string>, onEvent: (event: RunEvent) => void) {
    this.#folder = folder;
    this.#redact = redacted;
    this.#onEvent = onEvent;
    this.#written = Promise.resolve();
    this.#then(() => mendLog(folder));
  }

  add(kind: RunEvent['kind'], text: string): void {
    const at = Date.now();
    const start = text.slice(0, MAX_SCANNED);
    this.#then(async () => {
      const event = { at, kind, text: clip(await this.#redact(printable(start)), MAX_EVENT_TEXT) };
      this.#onEvent(event);
      appendEvent(this.#folder, event);
    });
  }

  flushed(): Promise<void> {
    return this.#written;
  }

  /** The log decides nothing, so a line that cannot be written does not end the run. */
  #then(write: () => void | Promise<void>): void {
    this.#written = this.#written.then(write).catch(() => {});
  }
}
