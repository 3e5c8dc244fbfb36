import type { Passage } from '../passage.ts';
import { countOf, type Output } from './reader.ts';
import { Report } from './report.ts';

const TOTAL =
  /^ {2}\d+ ((tests?|hooks?|lifecycle functions?) (passed|failed|skipped|todo|remained)|known failure|uncaught|unhandled)/;
const MAX_FAILURES = 5000;

/** AVA lists its tests, then between two rules explains the failures, then gives its totals. */
export function ava(output: Output): (line: string) => void {
  let report = new Report('ava');
  /** Each is a title and then a message, with only a space between. The explanation's heading is the title alone. */
  let failures: string[] = [];
  let explanation: Passage | undefined;
  let isListing = true;
  let totals = '';

  const list = (line: string): void => {
    const [, mark, text = ''] = /^ {2}(✔ \[expected fail\]|✔|- \[skip\]|- \[todo\]|✘ \[fail\]:) (.*)/.exec(line) ?? [];
    const broken = /^ {2}Uncaught exception in (.*)/.exec(line)?.[1];
    if (broken) {
      report.add('unloaded', broken);
      explanation = report.explain(`✖ ${broken}`);
    } else if (!mark) explanation?.add(line);
    else if (!mark.startsWith('✘')) report.add(mark === '✔' ? 'passed' : 'skipped', titleOf(text));
    else if (failures.length < MAX_FAILURES) failures.push(text);
  };

  const explain = (line: string): void => {
    const heading = line.slice(2);
    const next = failures.findIndex((failure) => heading !== '' && `${failure} `.startsWith(`${heading} `));
    if (next < 0) return explanation?.add(line);
    failures.splice(next, 1);
    const title = titleOf(heading);
    report.add(/^(before|after)[\w.]* (hook|function)\b/.test(title) ? 'unloaded' : 'failed', title);
    explanation = report.explain(`✖ ${title}`);
  };

  const finish = (): void => {
    // The count of passed tests is left out when one has failed.
    const failed = countOf(totals, 'tests? failed');
    const passed = failed > 0 ? report.named.passed : countOf(totals, 'tests? passed');
    report.summary = { passed, failed, skipped: countOf(totals, 'tests? skipped', 'tests? todo', 'known failures?') };
    // Another runner's ticks may have come before.
    report.namesAreSure = report.named.passed === passed;
    output.close(report);
    [report, failures, explanation, isListing, totals] = [new Report('ava'), [], undefined, true, ''];
  };

  return (line) => {
    if (!isListing && TOTAL.test(line)) totals += line;
    else if (totals || /^ {2}✘ Couldn’t find any (matching tests|files to test)/.test(line)) finish();
    else if (line === '  ─') isListing = false;
    else if (isListing) list(line);
    else explain(line);
  };
}

/** Without its file, which AVA names only when it runs several, and then by what sets them apart. */
function titleOf(text: string): string {
  return text.replace(/^.* › /, '').replace(/ \(\d[\d.]*m?s\)$/, '');
}
