import { Passage } from '../passage.ts';
import type { Output } from './reader.ts';
import { Report, type Status } from './report.ts';

const STATUSES: Record<string, Status> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };
const MAX_RUNNING = 5000;

/** `go test`. Each package is a report, since its name comes only after its tests. */
export function go(output: Output): (line: string) => void {
  let pkg: PackageRun | undefined;
  /** The compiler's errors come first, well before the line that says whose they were. */
  let compilerErrors = new Passage();

  return (line) => {
    const [, verdict, name = '', rest = ''] = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)/.exec(line) ?? [];
    if (!verdict) {
      if (/^(=== RUN {3}|--- FAIL: )(Test|Example|Fuzz)/.test(line)) pkg ??= new PackageRun(output);
      if (pkg) pkg.read(line);
      else if (/^\S+\.go:\d+:|^panic: |^\t/.test(line)) compilerErrors.add(line);
      return;
    }
    const report = pkg?.finish(verdict === 'FAIL') ?? new Report('go test');
    if (verdict === 'FAIL' && !pkg) {
      report.add('unloaded', name);
      report.explain(`✖ ${name}${rest}`, ...compilerErrors.lines);
      compilerErrors = new Passage();
    } else {
      report.scope = name;
      report.isUncounted = verdict.startsWith('ok') && !pkg && !rest.includes('[no tests to run]');
    }
    output.close(report);
    pkg = undefined;
  };
}

class PackageRun {
  readonly #output: Output;
  readonly #report = new Report('go test');
  /** What each test that has not ended has printed. */
  readonly #running = new Map<string, Passage>();
  /** A result comes before those of its subtests, which may show that all it did was skip. */
  readonly #parents: { name: string; status: Status; inside: Set<Status> }[] = [];
  #printing: Passage | undefined;

  constructor(output: Output) {
    this.#output = output;
    output.open(this.#report);
  }

  read(line: string): void {
    const resumed = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S+)/.exec(line)?.[1];
    const [, indent, verdict = '', name = ''] = /^( *)--- (PASS|FAIL|SKIP): (\S+) \(/.exec(line) ?? [];
    const status = STATUSES[verdict];
    if (resumed) {
      this.#printing = this.#running.get(resumed) ?? new Passage();
      if (this.#running.size < MAX_RUNNING) this.#running.set(resumed, this.#printing);
    } else if (status && (indent === '' || name.startsWith(`${this.#parents[0]?.name}/`))) {
      this.#settleAllBut(name);
      this.#parents.push({ name, status, inside: new Set() });
      const printed = this.#running.get(name)?.lines ?? [];
      this.#running.delete(name);
      this.#printing = status === 'failed' ? this.#report.explain(`✖ ${name}`, ...printed) : undefined;
    } else if (line === 'PASS' || line === 'FAIL') {
      this.#settleAllBut('');
      this.#output.close(this.#report);
    } else {
      this.#printing?.add(line);
    }
  }

  finish(hasFailed: boolean): Report {
    this.#settleAllBut('');
    // A crash or a timeout leaves its test without a result.
    if (hasFailed && this.#report.named.failed === 0) {
      for (const [name, printed] of this.#running) {
        this.#report.add('failed', name);
        this.#report.explain(`✖ ${name}`, ...printed.lines);
      }
    }
    return this.#report;
  }

  /** Records the results that are not parents of `name`. */
  #settleAllBut(name: string): void {
    for (let last = this.#parents.at(-1); last && !name.startsWith(`${last.name}/`); last = this.#parents.at(-1)) {
      const onlySkipped = last.status === 'passed' && last.inside.has('skipped') && last.inside.size === 1;
      const status = onlySkipped ? 'skipped' : last.status;
      this.#parents.pop();
      this.#parents.at(-1)?.inside.add(status);
      this.#report.add(status, last.name);
    }
  }
}
