import { clip } from '../../core/text.ts';
import { Passage } from '../passage.ts';

export const MAX_NAMES = 5000;
const MAX_NAME_LENGTH = 500;
const MAX_FAILURES_EXPLAINED = 8;

/** `unloaded` is for what kept tests from running: a file, a package, or a suite's hook. */
export type Status = 'passed' | 'failed' | 'skipped' | 'unloaded';
export type Counts = Record<Exclude<Status, 'unloaded'>, number>;

/** What one run of one runner said, in bounded memory. */
export class Report {
  runner: string;
  /** The package or binary that qualifies every name. */
  scope = '';
  readonly names: Record<Status, string[]> = { passed: [], failed: [], skipped: [], unloaded: [] };
  /** Goes on counting where `names` is full. */
  readonly named: Record<Status, number> = { passed: 0, failed: 0, skipped: 0, unloaded: 0 };
  /** The runner's own totals, which outrank `named`. */
  summary: Counts | undefined;
  /** False once the tests' own output may have garbled the names of those that passed. */
  namesAreSure = true;
  /** The runner says that its tests passed, but not whether there were any. */
  isUncounted = false;
  readonly explanations: Passage[] = [];

  constructor(runner: string) {
    this.runner = runner;
  }

  get counts(): Counts {
    return this.summary ?? this.named;
  }

  add(status: Status, name: string): void {
    this.named[status]++;
    // A copy, since a slice would keep its whole chunk of output alive.
    if (this.names[status].length < MAX_NAMES) this.names[status].push(structuredClone(clip(name, MAX_NAME_LENGTH)));
  }

  /** Takes back a name, if it is there. */
  remove(status: Status, name: string): void {
    const index = this.names[status].lastIndexOf(name);
    if (index < 0) return;
    this.names[status].splice(index, 1);
    this.named[status]--;
  }

  /** Starts the account of one failure, for the reader to fill. */
  explain(...lines: string[]): Passage {
    const passage = new Passage(lines);
    if (this.explanations.length < MAX_FAILURES_EXPLAINED) this.explanations.push(passage);
    return passage;
  }
}
