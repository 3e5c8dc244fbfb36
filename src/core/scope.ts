import type { AgentStep } from './steps.ts';

/** What one call may change in the worktree. Paths and globs are from the worktree's top, as git spells them. */
export interface Scope {
  step: AgentStep;
  /** Files and globs that the plan names. Null when the run has no plan. */
  named: string[] | null;
  /** The file whose dispute the tests step is ruling on. */
  disputed?: string;
  /** What the tests step wrote. */
  scaffolding?: string[];
  /** The proof tests and their fixtures. */
  frozen: string[];
  /** For files that hold both code and tests: the names of the proof tests, which must keep their text. */
  inline?: Record<string, string[]>;
  /** The files that the tests step says hold its tests. Unset until it has reported. */
  listed?: string[];
  /** A spec's scope, and the spec or plan itself. With no `allowed` entry, everything else is allowed. */
  allowed: string[];
  forbidden: string[];
  /** No commit of the run can hold an edit inside one of these. */
  submodules?: string[];
  /** The commands of the checks and proofs, and the package scripts that they call, whose scripts and configuration are guarded. */
  commands: string[];
  /** Whether a file or folder was there before this step's own work. */
  existed(path: string): boolean;
}

/** A change to one file. Undefined: the text is not known, as for a shell command. Null: there is no file. */
export interface FileChange {
  path: string;
  before: string | null | undefined;
  after: string | null | undefined;
}
