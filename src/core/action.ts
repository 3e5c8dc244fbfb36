import type { Gate } from './steps.ts';

/** Something that an agent is about to do. Paths are absolute, or relative to its working folder. */
export type Action =
  | { kind: 'shell'; command: string; cwd?: string; shell?: 'bash' | 'powershell' | 'cmd' }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'delete'; path: string }
  | { kind: 'read'; path: string }
  | { kind: 'tool'; name: string; input: unknown };

/** Why a gate objects. */
export interface Objection {
  /** Names the exact thing and why it matters, for the user and the agent alike. */
  reason: string;
  /** What to do instead, for the agent alone. */
  advice: string;
}

/** What the gates make of an action. */
export type Decision =
  | { verdict: 'allow'; dependencies: string[] }
  /** A brief ask gives up quickly, and at once when nobody is watching. */
  | ({ verdict: 'ask'; gate: Gate; brief: boolean; dependencies: string[] } & Objection)
  | ({ verdict: 'deny'; gate: Gate } & Objection);
