import type { Answer } from '../core/ask.ts';
import type { RunEvent } from '../core/event.ts';
import type { Note } from '../core/notes.ts';
import type { Finding, RunState } from '../core/state.ts';
import type { Phase } from '../core/steps.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { Repository } from '../workspace/repository.ts';
import type { Agents } from './agents.ts';
import type { Question } from './asks.ts';
import type { Places } from './places.ts';

/** What the owner gives each step: the run's places and tools, and its ways to reach the user. */
export interface Run {
  readonly folder: RunFolder;
  readonly places: Places;
  readonly repository: Repository;
  readonly agents: Agents;
  /** As it is now, with what has been noted since the step began. */
  readonly state: RunState;
  /** Aborts with a `Halt` as its reason. */
  readonly signal: AbortSignal;
  readonly isAttended: boolean;
  /** Whether an earlier process has worked on this run. */
  readonly isResumed: boolean;

  note(note: Note): void;
  show(phase: Phase): void;
  log(kind: RunEvent['kind'], text: string): void;
  /** Logs a finding, and keeps it for the reviewer and the report. */
  find(kind: Finding['kind'], text: string): Promise<void>;
  redact(text: string): Promise<string>;

  /** Undefined when no answer comes in time. Rejects when the run is stopped. */
  ask(question: Question, key: string, timeoutMs: number): Promise<Answer | undefined>;
  /** Resolves early on "Retry Now". Rejects when the run is stopped or wound down. */
  wait(wait: NonNullable<RunState['wait']>): Promise<void>;
  /** Hears the user's guidance until the returned function is called. */
  onGuidance(listener: (text: string) => void): () => void;
}

/** Names a step's commit and files. It stays the same when the step is taken up again. */
export function stepIdOf(state: RunState): string {
  return `${String(state.serial).padStart(3, '0')}-${state.step}`;
}
