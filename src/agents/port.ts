import type { Action } from '../core/action.ts';
import type { Fault } from '../core/capacity.ts';
import type { AgentStep } from '../core/steps.ts';

/** Anything that can do a step: Cursor's SDK, or a command-line agent. */
export interface Agent {
  /** Starts a new conversation. Its failures come back from `send`, as faults. */
  open(call: Call): Promise<Conversation>;
}

export interface Conversation {
  /**
   * One turn. A later turn knows the earlier ones. Rejects with the signal's reason when the call is aborted, and with
   * the system's own error when Loop's files cannot be written, as on a full disk.
   */
  send(prompt: string, images: string[]): Promise<Reply>;
  /** Tells the running turn something, where the agent can listen. */
  steer(text: string): void;
  /** Ends every process of the call and takes Loop's files out of the worktree. Null: the cost is unknown. */
  close(): Promise<{ cents: number | null }>;
}

/** `text` is all that the agent said in the turn, not only what followed its last tool call. */
export type Reply = { text: string } | { fault: Fault };

export interface Call {
  runId: string;
  step: AgentStep;
  /** As in the settings: an id, then any `,name=value`. Unset: the agent's default. */
  model: string | undefined;
  worktree: string;
  /** The agent's working folder, at or below `worktree`. */
  cwd: string;
  /** A folder of the run's own, outside the worktree, for transcripts and whatever must outlive a crash. */
  scratch: string;
  /** Changes to the environment of what the agent runs. An `undefined` removes a variable. */
  env: Record<string, string | undefined>;
  rules: { global: string; step: string; globs: string[] };
  signal: AbortSignal;
  /** May wait for a person. `speaker` tells a subagent's shell from its parent's. */
  judge(action: Action, speaker: string): Promise<{ allowed: true } | { allowed: false; message: string }>;
  onActivity(activity: Activity): void;
}

export type Activity =
  | { kind: 'text'; text: string }
  /** A tool call has started. `target` is its command or path. */
  | { kind: 'tool'; name: string; target: string }
  /** Tokens since the last report, so that a call that is cut short is still counted. */
  | { kind: 'usage'; tokens: number }
  /** The stream dropped, and the agent may now repeat its last action. */
  | { kind: 'reconnect' }
  | { kind: 'warning'; text: string };
