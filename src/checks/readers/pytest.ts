import type { Passage } from '../passage.ts';
import { countOf, type Output } from './reader.ts';
import { MAX_NAMES, Report, type Status } from './report.ts';

const ID = String.raw`(?<id>[^\s:][^:]*::[^\s[]+(?:\[.*?\])?)`;
const VERDICT = '(?<verdict>PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|SUBFAIL)';
/** In the short summary, and as pytest-xdist reports progress. */
const VERDICT_FIRST = new RegExp(String.raw`^(?:\[gw\d+\] \[.*?\] )?${VERDICT}(?:ED[([].*?[)\]])? ${ID}(?: - .*| ?)$`);
const ID_FIRST = new RegExp(String.raw`^${ID}(?: <- \S+)? ${VERDICT}\b`);
const TOTALS =
  /^(=+ )?(no tests ran|\d+ (passed|failed|skipped|deselected|xfailed|xpassed|warning|error)[\w ,]*) in [\d.]+ ?s/;

export function pytest(output: Output): (line: string) => void {
  // A test of a pytest plugin prints a whole session inside its own.
  const sessions: Session[] = [];
  const start = (): Session => {
    const session = new Session(output.open(new Report('pytest')));
    if (sessions.push(session) > 10) sessions.shift();
    return session;
  };
  return (line) => {
    if (/^=+ test session starts =+$/.test(line)) return void start();
    // A quiet pytest has no first line, and a very quiet one no totals.
    const isTotals = TOTALS.test(line);
    const result = line.includes('::') ? (VERDICT_FIRST.exec(line) ?? ID_FIRST.exec(line))?.groups : undefined;
    const isSign = isTotals || result?.id?.includes('.py::') || /^_+ ERROR collecting /.test(line);
    const session = sessions.at(-1) ?? (isSign ? start() : undefined);
    if (!session) return;
    if (isTotals) sessions.pop()?.readTotals(line);
    else if (result) session.record(result.verdict ?? '', result.id ?? '');
    else session.read(line);
    if (isTotals || /^=+ short test summary info =+$/.test(line)) output.close(session.report);
  };
}

class Session {
  readonly report: Report;
  /** pytest may name a test more than once: as it runs, in the summary, and for its teardown or subtests. */
  readonly #statuses = new Map<string, Status>();
  #explanation: Passage | undefined;
  #isInFailures = false;

  constructor(report: Report) {
    this.report = report;
  }

  record(verdict: string, id: string): void {
    const status = verdict === 'PASSED' ? 'passed' : /^(SKIPPED|X)/.test(verdict) ? 'skipped' : 'failed';
    const before = this.#statuses.get(id);
    if (before === status || before === 'failed') return;
    if (before) this.report.remove(before, id);
    if (this.report.named[status] <= MAX_NAMES) this.#statuses.set(id, status);
    this.report.add(status, id);
  }

  read(line: string): void {
    const section = /^=+ (.+?) =+$/.exec(line)?.[1];
    const title = /^_+ (.*\w.*?) _+$/.exec(line.replaceAll('_ _', ''))?.[1];
    if (section) this.#isInFailures = section === 'FAILURES' || section === 'ERRORS';
    if (section || /^-+ Captured /.test(line)) {
      this.#explanation = undefined;
    } else if (title && this.#isInFailures) {
      const file = /^ERROR collecting (.*)/.exec(title)?.[1];
      if (file && !this.report.names.unloaded.includes(file)) this.report.add('unloaded', file);
      this.#explanation = this.report.explain(`✖ ${title}`);
    } else if (!/^( {4}|(self|cls) = |Hint: )/.test(line)) {
      this.#explanation?.add(line);
    }
  }

  readTotals(line: string): void {
    const { named } = this.report;
    const errors = Math.max(0, countOf(line, 'errors?') - named.unloaded);
    this.report.summary = {
      passed: countOf(line, 'passed'),
      failed: countOf(line, 'failed') + errors,
      skipped: countOf(line, 'skipped', 'xfailed', 'xpassed'),
    };
  }
}
