import type { Passage } from '../passage.ts';
import type { Output } from './reader.ts';
import { Report } from './report.ts';

const TEST = /^(?:(FAIL|ERROR|UNEXPECTED SUCCESS): )?([\p{L}\w./\\-]+) \(([\p{L}\w./\\-]+)\)/u;

/** Python's unittest, and Django's runner on top of it. */
export function unittest(output: Output): (line: string) => void {
  let report = new Report('unittest');
  let running: string | undefined;
  let failed: string | undefined;
  let hookErrors = 0;
  let ran: number | undefined;
  let explanation: Passage | undefined;

  const readFailure = (title: string, id: string): void => {
    const name = nameOf(title, id);
    explanation = report.explain(`✖ ${name}`);
    // Each failed subtest repeats its test.
    if (name === failed) return;
    failed = name;
    const isHook = /^(setUp|tearDown)(Class|Module)$/.test(title);
    if (isHook) hookErrors++;
    if (id.startsWith('unittest.loader._FailedTest')) report.add('unloaded', title);
    else report.add(isHook ? 'unloaded' : 'failed', name);
  };

  const finish = (line: string, total: number): void => {
    const count = (word: string): number => Number(new RegExp(`(?:\\(|, )${word}=(\\d+)`).exec(line)?.[1] ?? 0);
    const { named } = report;
    const skipped = count('skipped') + count('expected failures');
    // A module that failed to import counts as a test that ran, and a hook that failed does not.
    const passed = Math.max(named.passed, total - named.failed - skipped - (named.unloaded - hookErrors));
    const unnamed = named.failed + named.unloaded === 0 ? count('failures') + count('errors') : 0;
    report.summary = { passed, failed: named.failed + unnamed, skipped };
    output.close(report);
    report = new Report('unittest');
    running = failed = ran = undefined;
    hookErrors = 0;
  };

  return (line) => {
    const [, verdict, title, id = ''] = TEST.exec(line) ?? [];
    const total = /^Ran (\d+) tests? in [\d.]+s$/.exec(line)?.[1];
    if (total) {
      ran = Number(total);
      explanation = undefined;
    } else if (ran !== undefined && /^(OK|FAILED|NO TESTS RAN)( \(.*\))?$/.test(line)) {
      finish(line, ran);
    } else if (verdict && title) {
      readFailure(title, id);
    } else if (explanation) {
      explanation.add(line);
    } else {
      if (title) running = nameOf(title, id);
      // What the test prints comes between its name and its result.
      const result = running && /(?:^|\.\.\. )(ok|skipped .*|expected failure|FAIL|ERROR)$/.exec(line)?.[1];
      if (!running || !result) return;
      if (!/^[A-Z]/.test(result)) report.add(result === 'ok' ? 'passed' : 'skipped', running);
      running = undefined;
    }
  };
}

/** The same in every version of Python, and whether discovery starts in the tests' folder or above it. */
function nameOf(title: string, id: string): string {
  const full = id.endsWith(`.${title}`) ? id : `${id}.${title}`;
  return full.replace(/^tests?\.(?=.*\..*\.)/, '');
}
