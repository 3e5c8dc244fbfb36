import { type Output, qualified } from './reader.ts';
import type { Report, Status } from './report.ts';

interface Parent {
  title: string;
  /** What became of the tests inside it. */
  inside: Set<Status>;
}

/** Nested tests as TAP and node:test report them: a parent's title comes before its children, its result after. */
export class TestTree {
  readonly #parents: Parent[] = [];
  readonly #report: Report;
  readonly #output: Output;

  constructor(report: Report, output: Output) {
    this.#report = report;
    this.#output = output;
  }

  enter(depth: number, title: string): void {
    this.#parents.splice(depth, Infinity, { title, inside: new Set() });
  }

  /** Whether the result at this depth belongs to a title that `enter` was given. */
  isEntered(depth: number): boolean {
    return depth < this.#parents.length;
  }

  hasChildren(depth: number): boolean {
    return (this.#parents[depth]?.inside.size ?? 0) > 0;
  }

  /** node:test reports a file as one test when the file reported none of its own, or crashed. */
  standsInForFile(depth: number, title: string): boolean {
    return depth === 0 && !this.hasChildren(0) && this.#output.isTestFile(title);
  }

  nameOf(depth: number, title: string): string {
    return qualified(...this.#parents.slice(0, depth).map((parent) => parent.title), title);
  }

  leave(depth: number, title: string, reported: Status, kind: 'test' | 'suite'): void {
    const inside = this.#parents[depth]?.inside ?? new Set();
    const name = this.nameOf(depth, title);
    const status = reported === 'passed' && inside.has('skipped') && inside.size === 1 ? 'skipped' : reported;
    this.#parents.splice(depth);
    this.#parents.at(-1)?.inside.add(status);

    const childrenSayIt = inside.has(status) && status !== 'passed';
    if (childrenSayIt || (kind === 'suite' && status === 'passed')) return;
    this.#report.add(kind === 'suite' && status === 'failed' ? 'unloaded' : status, name);
  }
}
