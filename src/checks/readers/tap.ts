import { Passage } from '../passage.ts';
import { type Output, qualified } from './reader.ts';
import { Report, type Status } from './report.ts';
import { TestTree } from './test-tree.ts';

const POINT = /^( *)(not )?ok (\d+)( -)?(?: (.*?))??(?:(?<!\\) # *((?:skip|todo|time=).*))?$/i;
const BOOKKEEPING = /^(duration_ms|type|failureType|exitCode|signal|stack): |^error: (\|-|'test failed')$/;

/** TAP from any source, node:test's included. */
export function tap(output: Output): (line: string) => void {
  let run = new TapRun(output);
  return (line) => {
    if (run.readBlock(line)) return;
    const isHeader = /^TAP version \d+$/.test(line);
    if (isHeader || (run.isOver && /^(1\.\.\d+|(not )?ok 1\b)/.test(line))) run = new TapRun(output);
    if (isHeader) run.start('header');
    else run.read(line);
  };
}

interface Point {
  depth: number;
  title: string;
  status: Status;
  kind: 'test' | 'suite';
  /** The YAML block below it, while that is being read. */
  block?: { indent: number; lines: Passage };
  /** It failed only because a child or a parent did. */
  isEcho?: boolean;
}

class TapRun {
  isOver = false;
  readonly #output: Output;
  readonly #report = new Report('TAP');
  readonly #tree: TestTree;
  #startedBy: 'header' | 'plan' | undefined;
  #planned: number | undefined;
  #seen = 0;
  #point: Point | undefined;
  #comments = new Passage();
  #lastComment = '';
  /** Takes the diagnostics of a runner that writes them below the point, without YAML. */
  #diagnostics: Passage | undefined;

  constructor(output: Output) {
    this.#output = output;
    this.#tree = new TestTree(this.#report, output);
  }

  start(by: 'header' | 'plan'): void {
    if (!this.#startedBy) this.#output.open(this.#report);
    this.#startedBy ??= by;
  }

  /** Whether the line was part of a point's YAML block, where nothing is TAP. */
  readBlock(line: string): boolean {
    const point = this.#point;
    if (!point) return false;
    if (!point.block && /^ +---$/.test(line)) {
      point.block = { indent: line.indexOf('-'), lines: new Passage() };
      return true;
    }
    const field = line.slice(point.block?.indent);
    if (!point.block || field === '...' || /^\S/.test(line)) {
      this.#settle(point);
      return field === '...';
    }
    if (field === "type: 'suite'") point.kind = 'suite';
    if (/^failureType: '(subtestsFailed|cancelledByParent)'/.test(field)) point.isEcho = true;
    if (point.status === 'failed' && !BOOKKEEPING.test(field)) point.block.lines.add(`  ${field}`);
    return true;
  }

  read(line: string): void {
    if (line.startsWith('# duration_ms ')) this.#report.runner = 'node:test';
    const point = POINT.exec(line);
    const subtest = /^( *)# Subtest: (.*)/.exec(line);
    const plan = /^1\.\.(\d+)( *#.*)?$/.exec(line);
    if (point && !this.isOver) {
      this.#point = this.#pointOf(point);
      if (this.#startedBy) this.#output.open(this.#report);
    } else if (subtest) {
      this.#tree.enter(depthOf(subtest[1]), unescaped(subtest[2]));
    } else if (plan?.[1] === '0' && this.#startedBy === 'header') {
      // node:test prints this for each file whose tests were all filtered out, and then goes on.
      if (this.#seen === 0) this.#output.close(this.#report);
    } else if (plan) {
      this.#planned = Number(plan[1]);
      this.start('plan');
      this.#closeIfComplete();
    } else if (line.startsWith('# ') && this.#startedBy) {
      this.#lastComment = line.slice(2);
      (this.#diagnostics ?? this.#comments).add(unescaped(line.slice(2)));
    } else if (line.startsWith(' ')) {
      this.#diagnostics?.add(line);
    }
  }

  #pointOf([, indent, not, , dash, description, directive = '']: RegExpExecArray): Point {
    // tape numbers assertions, and names their test in the comment above them.
    const test = this.#startedBy === 'header' && !dash ? this.#lastComment : '';
    const status = /^(skip|todo)/i.test(directive) ? 'skipped' : not ? 'failed' : 'passed';
    return { depth: depthOf(indent), title: qualified(test, unescaped(description)), status, kind: 'test' };
  }

  #settle({ depth, title, status, kind, block, isEcho }: Point): void {
    this.#diagnostics = undefined;
    if (this.#tree.isEntered(depth) && kind === 'test' && this.#tree.standsInForFile(depth, title)) {
      if (status === 'failed') {
        this.#report.add('unloaded', title);
        this.#report.explain(`✖ ${title}`, ...this.#comments.lines, ...(block?.lines.lines ?? []));
      }
      this.#tree.leave(depth, title, 'passed', 'suite');
    } else {
      if (status === 'failed' && !isEcho) {
        const explanation = this.#report.explain(`✖ ${this.#tree.nameOf(depth, title)}`, ...(block?.lines.lines ?? []));
        if (!block) this.#diagnostics = explanation;
      }
      this.#tree.leave(depth, title, status, kind);
    }
    this.#point = undefined;
    this.#comments = new Passage();
    if (depth === 0) this.#seen++;
    this.#closeIfComplete();
  }

  #closeIfComplete(): void {
    if (this.isOver || this.#planned === undefined || this.#seen < this.#planned) return;
    this.isOver = true;
    this.#output.close(this.#report);
  }
}

function depthOf(indent = ''): number {
  return Math.floor(indent.length / 4);
}

function unescaped(text = ''): string {
  return text.replace(/\\([\\#])/g, '$1');
}
