import type { Passage } from '../passage.ts';
import { countOf, type Output, qualified } from './reader.ts';
import { Report } from './report.ts';

export function vitest(output: Output): (line: string) => void {
  let report: Report | undefined;
  let section = '';
  let failed = '';
  let explanation: Passage | undefined;
  const nameOf = (path: string): string => qualified(...path.split(' > '));

  return (line) => {
    if (/^ RUN {2}v\d+\.\d+/.test(line)) {
      report = output.open(new Report('vitest'));
      section = failed = '';
      explanation = undefined;
    }
    if (!report) return;
    const heading = /^⎯+ (\D+?)(?: \d+)? ⎯+$/.exec(line)?.[1];
    const listed = /^ ([✓↓□]) (\S.*? > .*?)(?: [\d.]+m?s)?(?: \((?:retry|repeat) x\d+\))?$/.exec(line);
    const failure = /^ FAIL {2}(.*?)(?: \[ .* \])?$/.exec(line)?.[1];

    if (/^ +Tests {2}(no tests|.*\(\d+\))$|^No test files found/.test(line)) {
      const skipped = countOf(line, 'skipped', 'todo', 'expected fail');
      report.summary = { passed: countOf(line, 'passed'), failed: countOf(line, 'failed'), skipped };
      output.close(report);
      report = undefined;
    } else if (heading) {
      section = heading;
      explanation = heading.startsWith('Failed') ? undefined : report.explain(`✖ ${heading}`);
    } else if (failure) {
      // One test may have several errors.
      if (nameOf(failure) === failed) return;
      failed = nameOf(failure);
      report.add(section === 'Failed Suites' ? 'unloaded' : 'failed', failed);
      explanation = report.explain(`✖ ${failed}`);
    } else if (listed && section === '') {
      report.add(listed[1] === '✓' ? 'passed' : 'skipped', nameOf(listed[2] ?? ''));
    } else if (!/^ +\d+\||^ Test Files /.test(line)) {
      // An empty file has no tests; it did not fail to load.
      if (/^Error: No test (suite )?found in /.test(line)) report.remove('unloaded', failed);
      explanation?.add(line);
    }
  };
}
