import { Passage } from '../passage.ts';
import type { Output } from './reader.ts';
import { Report } from './report.ts';
import { TestTree } from './test-tree.ts';

const RESULT = /^( *)([▶✔✖﹣⚠]) (.*?)(?: \([\d.]+ms\)( # .*)?)?$/;

/** The spec reporter of node:test. It has no first line to know it by, so only its summary makes it certain. */
export function nodeSpec(output: Output): (line: string) => void {
  const start = (): SpecRun => new SpecRun(output);
  let run = start();
  let ended: SpecRun | undefined;
  return (line) => {
    if (ended?.readRecap(line)) return;
    ended = undefined;
    run.read(line);
    if (!run.isOver) return;
    ended = run;
    run = start();
  };
}

class SpecRun {
  isOver = false;
  readonly #output: Output;
  readonly #report = new Report('node:test');
  readonly #tree: TestTree;
  readonly #totals = new Map<string, number>();
  /** Parents that passed. Only the totals tell whether some were tests rather than suites. */
  readonly #parents = new Report('node:test');
  #passedFiles = 0;
  #printed = new Passage();
  #inRecap = false;
  #location = '';
  #explanation: Passage | undefined;

  constructor(output: Output) {
    this.#output = output;
    this.#tree = new TestTree(this.#report, output);
  }

  read(line: string): void {
    const result = RESULT.exec(line);
    const [, total, count] = /^ℹ (\w+) ([\d.]+)$/.exec(line) ?? [];
    if (result) this.#readResult(result);
    else if (total === 'duration_ms') this.#finish();
    else if (total) this.#totals.set(total, Number(count));
    else this.#printed.add(line);
  }

  /** Whether the line belongs to the list of failures below the summary. */
  readRecap(line: string): boolean {
    if (line === '✖ failing tests:') return (this.#inRecap = true);
    if (!this.#inRecap) return line === '' || line.startsWith('ℹ ');
    if (line.startsWith('test at ')) {
      this.#location = line.slice('test '.length);
    } else if (/^[✖⚠] /.test(line) && this.#location !== '') {
      const [, , , title = '', directive] = RESULT.exec(line) ?? [];
      const isNews = !directive && !this.#report.names.unloaded.includes(title);
      this.#explanation = isNews ? this.#report.explain(`✖ ${title} ${this.#location}`) : undefined;
      this.#location = '';
    } else if (/^\S/.test(line)) {
      return false;
    } else {
      this.#explanation?.add(line);
    }
    return true;
  }

  #readResult([, indent = '', mark, title = '', directive]: RegExpExecArray): void {
    const depth = Math.floor(indent.length / 2);
    const status = directive || mark === '﹣' || mark === '⚠' ? 'skipped' : mark === '✖' ? 'failed' : 'passed';
    if (mark === '▶') {
      this.#tree.enter(depth, title);
    } else if (this.#tree.standsInForFile(depth, title)) {
      if (status === 'passed') this.#passedFiles++;
      if (status === 'failed') {
        this.#report.add('unloaded', title);
        this.#report.explain(`✖ ${title}`, ...this.#printed.lines);
      }
    } else {
      const isPassedParent = status === 'passed' && this.#tree.hasChildren(depth);
      if (isPassedParent) this.#parents.add('passed', this.#tree.nameOf(depth, title));
      this.#tree.leave(depth, title, status, isPassedParent ? 'suite' : 'test');
    }
    this.#printed = new Passage();
  }

  #finish(): void {
    const report = this.#report;
    const total = (name: string): number => this.#totals.get(name) ?? 0;
    const passed = total('pass') - this.#passedFiles;
    const failed = total('fail') + total('cancelled') - report.named.unloaded;
    report.summary = { passed, failed, skipped: Math.max(total('skipped') + total('todo'), report.named.skipped) };
    if (report.named.passed < passed) for (const name of this.#parents.names.passed) report.add('passed', name);
    // What failed without being counted was a suite.
    if (failed === 0) for (const suite of report.names.failed.splice(0)) report.add('unloaded', suite);
    this.isOver = true;
    this.#output.close(report);
  }
}
