import type { Scope } from '../core/scope.ts';
import type { Mode } from '../core/steps.ts';

/** Everything that the gates need to know about one agent call. */
export interface Policy {
  mode: Mode;
  worktree: string;
  /** The agent's working folder. */
  cwd: string;
  /** The user's checkout. */
  checkout: string | undefined;
  /** The `.git` folder that the checkout and the worktree share. */
  gitDir: string | undefined;
  /** The run's own branch. */
  branch: string | undefined;
  /** Where the SDK spills long output for the agent to read, inside Loop's own data. */
  spill?: string;
  /** The hosts that the project's packages usually come from. Asked only when a command names one. */
  registries?(): Promise<string[]>;
  scope: Scope;
  /** The user's rules for commands. */
  allow: string[];
  deny: string[];
}
