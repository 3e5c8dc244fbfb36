import { Passage } from '../passage.ts';
import { countOf, type Output, qualified } from './reader.ts';
import { Report } from './report.ts';

export function bun(output: Output): (line: string) => void {
  let report: Report | undefined;
  let file = '';
  /** A failure's message comes before its name. */
  let said = new Passage();
  let isRecap = false;
  let totals = '';

  return (line) => {
    if (/^bun test v\d/.test(line)) {
      [report, file, said, isRecap, totals] = [output.open(new Report('bun test')), '', new Passage(), false, ''];
    }
    if (!report) return;
    const [, result, path = ''] = /^\((pass|fail|skip|todo)\) (.*?)(?: \[[\d.]+m?s\])?$/.exec(line) ?? [];
    const heading = /^(?:::group::)?(\S.*[._](?:test|spec)\.[cm]?[jt]sx?):$/.exec(line)?.[1];

    if (
      /^Ran \d+ tests? across |^The following filters did not match|^No tests found!|^error: .* matched 0 tests/.test(
        line,
      )
    ) {
      // A file that does not load counts among its failures.
      const failed = Math.max(report.named.failed, countOf(totals, 'fail') - report.named.unloaded);
      report.summary = { passed: countOf(totals, 'pass'), failed, skipped: countOf(totals, 'skip', 'todo') };
      output.close(report);
      report = undefined;
    } else if (/^ +\d+ (pass|fail|skip|todo)$/.test(line)) {
      totals += line;
    } else if (isRecap || /^\d+ tests? (failed|skipped|todo):$/.test(line)) {
      isRecap = true;
    } else if (line === '# Unhandled error between tests') {
      report.add('unloaded', file);
      said = report.explain(`✖ ${file}`);
    } else if (heading) {
      [file, said] = [heading, new Passage()];
    } else if (result) {
      const name = qualified(file, ...path.split(' > '));
      report.add(result === 'pass' ? 'passed' : result === 'fail' ? 'failed' : 'skipped', name);
      if (result === 'fail') report.explain(`✖ ${name}`, ...said.lines);
      said = new Passage();
    } else {
      said.add(line);
    }
  };
}
