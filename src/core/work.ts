import type { ImplementReport, ReviewReport } from './reports.ts';
import type { Design, Finding, Proof, Round, RunState, Snapshot } from './state.ts';

/** What the machine needs done. Each step returns a result or throws a `Halt`; none changes the state itself. */
export interface Work {
  /** Readies the worktree, new or old, and returns its head with any edits that the user made there. */
  open(state: RunState): Promise<Snapshot>;
  prepare(state: RunState): Promise<Equipment>;
  design(state: RunState): Promise<Design>;
  approvePlan(state: RunState): Promise<Approval>;
  equip(state: RunState): Promise<Equipment>;
  tests(state: RunState): Promise<Written>;
  prove(state: RunState): Promise<Proven>;
  implement(state: RunState): Promise<Implemented>;
  check(state: RunState): Promise<Round>;
  review(state: RunState): Promise<ReviewReport>;
  revert(state: RunState): Promise<void>;
  verify(state: RunState): Promise<Round>;
  approveResult(state: RunState): Promise<Approval>;
  /** Returns what the branch ends on. */
  handOver(state: RunState): Promise<Snapshot>;
}

/** How the project is set up and checked, and how that went on the base. */
export type Equipment = Pick<RunState, 'setup' | 'checks' | 'baseline' | 'setupFailure'>;

/** Null approves; comments send the work back. */
export interface Approval {
  comments: string | null;
}

/** What an agent's call left on the branch, after the audits. */
export interface Committed {
  head: Snapshot;
  putBack: { path: string; reason: string }[];
  findings: Finding[];
}

export interface Written extends Committed, Pick<RunState, 'frozen' | 'inline'> {
  summary: string;
  proofs: Proof[];
  redBase: Snapshot;
  /** What a rewrite must mend. */
  faults: string[];
}

export interface Proven {
  proofs: Proof[];
  faults: string[];
}

export interface Implemented extends Committed {
  report: ImplementReport;
  replaced: string[];
  /** The first checks of a project that had none. */
  found: RunState['checks'];
}
