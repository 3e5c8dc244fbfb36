import type { Gate } from './steps.ts';

/** Something that an agent is about to do. Paths are absolute, or relative to its working folder. */
export type Action =
  | { kind: 'shell'; command: string; cwd?: string; shell?: 'bash' | 'powershell' | 'cmd' }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'delete'; path: string }
  | { kind: 'read'; path: string }
  | { kind: 'tool'; name: string; input: unknown };

/** What the gates make of an action. A `reason` says why, and what to do instead. */
export type Decision =
  | { verdict: 'allow'; dependencies: string[] }
  /** A brief ask gives up quickly, and at once when nobody is watching. */
  | { verdict: 'ask'; gate: Gate; reason: string; brief: boolean; dependencies: string[] }
  | { verdict: 'deny'; gate: Gate; reason: string };
