import type { Invocation } from './invocation.ts';
import { ava } from './readers/ava.ts';
import { bun } from './readers/bun.ts';
import { cargo } from './readers/cargo.ts';
import { go } from './readers/go.ts';
import { jest } from './readers/jest.ts';
import { maven } from './readers/maven.ts';
import { mocha } from './readers/mocha.ts';
import { nodeSpec } from './readers/node-spec.ts';
import { pytest } from './readers/pytest.ts';
import type { Output, Reader } from './readers/reader.ts';
import type { Report } from './readers/report.ts';
import { tap } from './readers/tap.ts';
import { unittest } from './readers/unittest.ts';
import { vitest } from './readers/vitest.ts';

const READERS: Reader[] = [tap, nodeSpec, mocha, jest, vitest, ava, bun, pytest, unittest, go, cargo, maven];
const MAX_REPORTS = 10_000;
const MAX_LANES = 1000;
const MAX_REPEATS = 100;

/** A report, and the numbers of the lines between which it was printed. */
export interface Sighting {
  report: Report;
  lane: string;
  opened: number;
  closed: number | undefined;
}

/** Shows a command's output to every reader, line by line. Programs that run side by side each get their own readers. */
export class Reading {
  readonly #invocation: Invocation;
  readonly #lanes = new Map<string, ((line: string) => void)[]>();
  readonly #sightings = new Map<Report, Sighting>();
  #lineNumber = 0;
  #previous = '';
  #repeats = 0;

  constructor(invocation: Invocation) {
    this.#invocation = invocation;
  }

  read(line: string): void {
    // A program stuck in a loop prints one line for ever.
    this.#repeats = line === this.#previous && !line.includes('✔') ? this.#repeats + 1 : 0;
    if (this.#repeats > MAX_REPEATS) return;
    this.#previous = line;
    this.#lineNumber++;
    const { lane, text } = laneOf(line);
    const short = this.#invocation.shorten(text);
    for (const read of this.#readersOf(lane)) read(short);
  }

  end(): Sighting[] {
    for (const readers of this.#lanes.values()) for (const read of readers) read('');
    return [...this.#sightings.values()];
  }

  #readersOf(lane: string): ((line: string) => void)[] {
    const known = this.#lanes.get(lane);
    if (known || this.#lanes.size >= MAX_LANES) return known ?? [];
    const sight = (report: Report, closed: number | undefined): Report => {
      const opened = this.#sightings.get(report)?.opened;
      if (opened !== undefined || this.#sightings.size < MAX_REPORTS) {
        this.#sightings.set(report, { report, lane, opened: opened ?? this.#lineNumber, closed });
      }
      return report;
    };
    const output: Output = {
      open: (report) => sight(report, undefined),
      close: (report) => sight(report, this.#lineNumber),
      isTestFile: this.#invocation.isTestFile,
    };
    const readers = READERS.map((reader) => reader(output));
    this.#lanes.set(lane, readers);
    return readers;
  }
}

/** How pnpm, turbo and concurrently say whose line it is. */
const PREFIX = /^([\w@./-]+[ :](?:test|unit)[\w:-]*:|\[\d+\])(?: |$)/;
const GO_EVENT = /^\{"(?:Time|ImportPath|Action)":.*?"Output":("(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/;

function laneOf(line: string): { lane: string; text: string } {
  const event = GO_EVENT.exec(line)?.[1];
  if (event && !event.includes('\t')) {
    const pkg = /"(?:Package|ImportPath)":"([^" ]+)/.exec(line)?.[1] ?? '';
    return { lane: pkg, text: String(JSON.parse(event)).trimEnd() };
  }
  const [prefix = '', lane = ''] = PREFIX.exec(line) ?? [];
  return { lane, text: line.slice(prefix.length) };
}
