import type { Fault } from '../../core/capacity.ts';
import type { Settings } from '../../core/settings.ts';
import type { Call } from '../port.ts';
import type { Watchdog } from '../watchdog.ts';

/** How to run one command-line agent. */
export interface Preset {
  /** Rejects with a LoopError that says what to install or set. */
  check(settings: Settings): Promise<void>;
  /** Folders that the agent makes at the top of the worktree for its own use. */
  caches: string[];
  /** What its model must know to do a step through this program. It joins the rules. */
  advice?: string;
  launch(turn: TurnContext): Launch;
}

export interface TurnContext {
  call: Call;
  settings: Settings;
  /** An empty folder of this turn's own, outside the worktree. */
  folder: string;
  /** The prompt is on standard input too. */
  promptFile: string;
  watchdog: Watchdog;
  /** Ends the program, and the turn with this fault. */
  fail: (fault: Fault) => void;
}

interface Launch {
  /** A command line for bash. */
  command: string;
  env?: Record<string, string>;
  /** Takes standard output as it comes, and returns what of it is meant for people. Unset: all of it. */
  read?(stdout: string): string;
  /** Given the end of all that `read` returned, the reply. Undefined: the agent failed, whatever its exit code. */
  reply(text: string): string | undefined;
}
