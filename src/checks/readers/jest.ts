import type { Passage } from '../passage.ts';
import { countOf, type Output, qualified } from './reader.ts';
import { Report } from './report.ts';

const DID_NOT_LOAD = 'Test suite failed to run';

export function jest(output: Output): (line: string) => void {
  let report = new Report('jest');
  let file = { name: '', failed: false };
  /** Set in the tree of titles that follows a file's line, when jest is verbose or runs one file. */
  let suites: string[] | undefined;
  let failure: { title: string; explanation: Passage } | undefined;
  let isRepeating = false;

  const readTree = (line: string, path: string[]): void => {
    const [, indent = '', mark, text = ''] = /^ {2}((?: {2})*)(?:([✓√✕×]|○ skipped|✎ todo) )?(.*)/.exec(line) ?? [];
    path.splice(indent.length / 2);
    if (!mark) path.push(text);
    else if (mark.length > 1) report.add('skipped', qualified(file.name, ...path, text));
    else if (/[✓√]/.test(mark))
      report.add('passed', qualified(file.name, ...path, text.replace(/ \([\d.]+ ?m?s\)$/, '')));
  };

  const readFailure = (title: string): void => {
    // One test may have several errors.
    if (title === failure?.title) return;
    failure = { title, explanation: report.explain(`✖ ${qualified(file.name, title)}`) };
    if (title === DID_NOT_LOAD) report.add('unloaded', file.name);
    else report.add('failed', qualified(file.name, title));
  };

  return (line) => {
    const header = /^ ?(PASS|FAIL) +(\S.*?)(?: \([\d.]+ ?m?s.*\))?$/.exec(line);
    const title = /^ {2}● (\S.*)/.exec(line)?.[1];
    if (/^Tests: +(\d+ \w+, )*\d+ total$|^No tests found(, exiting| related)/.test(line)) {
      const count = (...words: string[]): number => countOf(line, ...words);
      report.summary = { passed: count('passed'), failed: count('failed'), skipped: count('skipped', 'todo') };
      output.close(report);
      report = new Report('jest');
      file = { name: '', failed: false };
      isRepeating = false;
    } else if (isRepeating || line === 'Summary of all failing tests') {
      isRepeating = true;
    } else if (header) {
      file = { name: header[2]?.replaceAll('\\', '/') ?? '', failed: header[1] === 'FAIL' };
      suites = [];
      failure = undefined;
    } else if (title) {
      suites = undefined;
      if (file.failed && title !== 'Console') readFailure(title);
      else failure = undefined;
    } else if (suites && line.startsWith('  ')) {
      readTree(line, suites);
    } else {
      suites = undefined;
      if (/^( {2})?\S/.test(line)) failure = undefined;
      // An empty file has no tests; it did not fail to load.
      if (line.endsWith('Your test suite must contain at least one test.')) report.remove('unloaded', file.name);
      if (!/^ +\d+ \|/.test(line)) failure?.explanation.add(line);
    }
  };
}
