import type { Passage } from '../passage.ts';
import { countOf, type Output } from './reader.ts';
import { Report } from './report.ts';

/** `cargo test`. Each test binary is a report, and so are a crate's doc tests. */
export function cargo(output: Output): (line: string) => void {
  let binary = '';
  let readTests: ((line: string) => boolean) | undefined;
  let build = new Report('cargo test');
  let compilerError: Passage | undefined;

  return (line) => {
    const [, target, documented] = /^ +(?:Running .*deps[/\\]([\w-]+)-[\da-f]{16}|Doc-tests (\S+))/.exec(line) ?? [];
    const broken = /^error: could not compile `(.+?)`/.exec(line)?.[1];
    if (target ?? documented) {
      binary = target ?? documented ?? '';
      readTests = undefined;
    } else if (/^running \d+ tests?$/.test(line) && !readTests) {
      const report = output.open(new Report('cargo test'));
      report.scope = binary;
      readTests = testBinary(report, output);
    } else if (readTests) {
      if (!readTests(line)) readTests = undefined;
    } else if (broken) {
      build.add('unloaded', broken);
      output.close(build);
      build = new Report('cargo test');
    } else if (/^error(\[E\d+\])?: (?!(doc)?test failed|\d+ targets? failed)/.test(line)) {
      compilerError = build.explain(line);
    } else if (line === '') {
      compilerError = undefined;
    } else {
      compilerError?.add(line);
    }
  };
}

/** Returns false once the binary has ended. */
function testBinary(report: Report, output: Output): (line: string) => boolean {
  let running: string | undefined;
  let explanation: Passage | undefined;
  return (line) => {
    if (/^test result: \w+\. \d+ passed/.test(line)) {
      const count = (word: string): number => countOf(line, word);
      report.summary = { passed: count('passed'), failed: count('failed'), skipped: count('ignored') };
      output.close(report);
      return false;
    }
    const failure = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (failure || line === 'failures:') {
      explanation = failure ? report.explain(`✖ ${nameOf(failure)}`) : undefined;
    } else if (explanation) {
      explanation.add(line);
    } else {
      // Output that is not captured comes between a test's name and its result.
      const [, verbose, quiet, rest = line] = /^(?:test (.+?) \.\.\.|(.+) ---) ?(.*)/.exec(line) ?? [];
      running = verbose ?? quiet ?? running;
      const result = /^(ok$|FAILED$|ignored\b)/.exec(rest)?.[1];
      if (running && result) {
        report.add(result === 'ok' ? 'passed' : result === 'FAILED' ? 'failed' : 'skipped', nameOf(running));
        running = undefined;
      }
    }
    return !/^error: (doc)?test failed/.test(line);
  };
}

/** Without a doc test's line, which moves whenever the file is edited. */
function nameOf(test: string): string {
  return test.replace(/( - )? ?\(line \d+\)| - (should panic|compile( fail)?)$/g, '').trim();
}
