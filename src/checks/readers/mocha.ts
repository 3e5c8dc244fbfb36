import type { Passage } from '../passage.ts';
import { type Output, qualified } from './reader.ts';
import { Report } from './report.ts';

export function mocha(output: Output): (line: string) => void {
  let report = new Report('mocha');
  let readListing = listing(report);
  let readEpilogue: ((line: string) => boolean) | undefined;
  return (line) => {
    const passing = /^ {2}(\d+) passing \(\d+\w+\)$/.exec(line);
    const isLoadError = /^ ?(✖ )?Exception during run: /.test(line);
    if (!passing && !isLoadError && !line.startsWith('Error: No test files found')) {
      if (readEpilogue?.(line)) return;
      readEpilogue = undefined;
      return readListing(line);
    }
    if (!passing) report = new Report('mocha');
    if (isLoadError) report.add('unloaded', /imported from (\S+)/.exec(line)?.[1] ?? 'the test files');
    output.close(report);
    readEpilogue = passing ? epilogue(report, Number(passing[1])) : undefined;
    report = new Report('mocha');
    readListing = listing(report);
  };
}

const PRINTED_DATA = /^(at |[}\]'"]|[\w$]+: )|[,{[]$/;

/** Reads the spec reporter's tree, where only its indentation tells a suite's title from what a test printed. */
function listing(report: Report): (line: string) => void {
  const suites: string[] = [];
  let previous: 'blank' | 'mocha' | 'printed' = 'blank';
  return (line) => {
    const [, indent, mark, text = ''] = /^ {2}((?: {2})*)(?:([✔✓√-]|\d+\)) )?(\S.*)/.exec(line) ?? [];
    const depth = (indent?.length ?? Infinity) / 2;
    if (mark) {
      if (depth > suites.length) report.namesAreSure = false;
      suites.splice(depth);
      if (mark === '-') report.add('skipped', qualified(...suites, text));
      else if (mark.length === 1) report.add('passed', qualified(...suites, text.replace(/ \(\d+ms\)$/, '')));
      previous = 'mocha';
    } else if (depth > suites.length || (previous === 'printed' && PRINTED_DATA.test(text))) {
      previous = line === '' ? 'blank' : 'printed';
    } else {
      // A blank line follows every outermost suite.
      const isDoubtful = depth < suites.length && (depth === 0 ? previous !== 'blank' : previous === 'printed');
      if (isDoubtful) report.namesAreSure = false;
      suites.splice(depth, Infinity, text);
      previous = 'mocha';
    }
  };
}

/** Reads the totals and the numbered failures. Returns false at the first line that is past them. */
function epilogue(report: Report, passed: number): (line: string) => boolean {
  const summary = { passed, failed: 0, skipped: 0 };
  report.summary = summary;
  let listed = 0;
  let expected = 0;
  let isBeforeStack = false;
  let title: string[] | undefined;
  let explanation: Passage | undefined;
  return (line) => {
    const [, count, state] = /^ {2}(\d+) (pending|failing)$/.exec(line) ?? [];
    const start = `  ${listed + 1}) `;
    // A suite's title may end in a colon too, so only the indentation tells where the test's own has come.
    if (title && line.startsWith(' '.repeat(5 + 2 * title.length)) && line.trim()) {
      title.push(line.trim());
      return true;
    }
    if (title) {
      const name = qualified(...title).replace(/:$/, '');
      const isHook = /^"(before|after) (all|each)" hook/.test(title.at(-1) ?? '');
      if (isHook) summary.failed--;
      report.add(isHook ? 'unloaded' : 'failed', name);
      explanation = report.explain(`✖ ${name}`);
      title = undefined;
    }
    if (listed === 0 && state) {
      if (state === 'pending') summary.skipped = Number(count);
      else summary.failed = expected = Number(count);
    } else if (listed < expected && line.startsWith(start)) {
      listed++;
      isBeforeStack = true;
      title = [line.slice(start.length)];
    } else {
      // The last failure ends with its stack; whatever then starts at the margin is another program's.
      const isPast = listed === expected && /^( {2})?\S/.test(line) && !isBeforeStack;
      if (/^ +at /.test(line)) isBeforeStack = false;
      if (!isPast) explanation?.add(line);
      return !isPast;
    }
    return true;
  };
}
