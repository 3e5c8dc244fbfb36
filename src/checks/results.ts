import type { LiveResult } from '../core/check.ts';
import { unique } from '../core/text.ts';
import { qualified } from './readers/reader.ts';
import { type Counts, MAX_NAMES, type Report, type Status } from './readers/report.ts';

/** Adds up the reports of one command. */
export async function resultsOf(
  reports: Report[],
  redact: (text: string) => Promise<string>,
): Promise<Pick<LiveResult, 'tests' | 'passing'>> {
  if (reports.length === 0) return { tests: null, passing: null };
  const total = (status: keyof Counts): number => reports.reduce((sum, { counts }) => sum + counts[status], 0);
  const namesOf = async (status: Status): Promise<string[]> => {
    const all = reports.flatMap(({ names, scope }) => names[status].map((name) => qualified(scope, name)));
    const names = all.length === 0 ? [] : (await redact(all.slice(0, MAX_NAMES).join('\n'))).split('\n');
    return status === 'unloaded' ? unique(names) : numberRepeats(names);
  };
  const listsAllPassed =
    reports.every(
      ({ named, counts, namesAreSure, isUncounted }) => namesAreSure && !isUncounted && named.passed >= counts.passed,
    ) && reports.reduce((sum, { named }) => sum + named.passed, 0) <= MAX_NAMES;
  return {
    tests: {
      runner: unique(reports.map(({ runner }) => runner)).join(', '),
      passed: total('passed'),
      failed: total('failed'),
      skipped: total('skipped'),
      failing: await namesOf('failed'),
      skipping: await namesOf('skipped'),
      unloaded: await namesOf('unloaded'),
    },
    passing: listsAllPassed ? await namesOf('passed') : null,
  };
}

/** Where a runner cannot tell two tests apart, a second failure under one name must still show as a new one. */
function numberRepeats(names: string[]): string[] {
  const seen = new Map<string, number>();
  return names.map((name) => {
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    return count === 1 ? name : `${name} (${count})`;
  });
}
