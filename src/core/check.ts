import * as z from 'zod';

export const Check = z.object({
  command: z.string(),
  /** `lint` includes formatters. `other` is a command whose purpose Loop cannot tell. */
  kind: z.enum(['build', 'test', 'lint', 'types', 'other']),
  origin: z.enum(['user', 'found', 'design']),
});
export type Check = z.infer<typeof Check>;

/** What a test runner reported. Counts and names are of real tests, never of a file that stands in for its tests. */
export const TestResults = z.object({
  runner: z.string(),
  passed: z.int(),
  failed: z.int(),
  skipped: z.int(),
  failing: z.array(z.string()),
  /** Only where the runner names them. */
  skipping: z.array(z.string()),
  /** Files or packages that did not compile or import. */
  unloaded: z.array(z.string()),
});
export type TestResults = z.infer<typeof TestResults>;

/**
 * - `unloaded`: no test failed, but some could not be compiled or imported.
 * - `missing`: the command, its script, its runner or the test file that it names does not exist.
 * - `no-tests`: a test runner ran no test, whatever its exit code.
 */
export const Outcome = z.enum(['passed', 'failed', 'unloaded', 'timed-out', 'missing', 'no-tests']);
export type Outcome = z.infer<typeof Outcome>;

/** One run of one command. */
export const CheckResult = z.object({
  command: z.string(),
  outcome: Outcome,
  exitCode: z.int().nullable(),
  ms: z.number(),
  /** Null when the runner is not one that Loop reads; the exit code then decides. */
  tests: TestResults.nullable(),
  /** The part of the output that explains the outcome, short enough for a prompt. */
  excerpt: z.string(),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** A result with the names of the tests that passed, which are too many to store. Null if the runner lists none. */
export type LiveResult = CheckResult & { passing: string[] | null };

export const Setup = z.object({
  source: z.enum(['worktrees.json', 'setting', 'lockfile', 'design']),
  commands: z.array(z.string()),
});
export type Setup = z.infer<typeof Setup>;
