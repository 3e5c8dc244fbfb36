import type { Report } from './report.ts';

/** Follows one runner through a command's output. It is shown every line, its runner's or not, and last an empty one. */
export type Reader = (output: Output) => (line: string) => void;

export interface Output {
  /** The runner has said that it starts. Until `close`, its report is unfinished. */
  open(report: Report): Report;
  /** The runner has come to its end. A report that is neither opened nor closed was a false trail and is forgotten. */
  close(report: Report): void;
  /** Whether this "test" is a file that node:test ran. */
  isTestFile(name: string): boolean;
}

/** Joins a test's file, suites and title. */
export function qualified(...parts: string[]): string {
  return parts.filter((part) => part !== '').join(' › ');
}

/** The sum of the numbers before these words, in a summary such as "2 failed, 1 passed". */
export function countOf(summary: string, ...words: string[]): number {
  return words.reduce((sum, word) => sum + Number(new RegExp(`(\\d+) ${word}\\b`).exec(summary)?.[1] ?? 0), 0);
}
