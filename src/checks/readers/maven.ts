import type { Output } from './reader.ts';
import { Report } from './report.ts';

/** Maven's results are in its JUnit files. Only its output says that there were none to write. */
export function maven(output: Output): (line: string) => void {
  let hasRunTests = false;
  let hasFoundNone = false;
  return (line) => {
    hasRunTests ||= /^(\[\w+\] )?Tests run: [1-9]/.test(line);
    hasFoundNone ||= /^\[INFO\] (No tests to run\.|Tests are skipped\.|Tests run: 0,)/.test(line);
    if (line === '[INFO] BUILD SUCCESS' && hasFoundNone && !hasRunTests) output.close(new Report('maven'));
  };
}
