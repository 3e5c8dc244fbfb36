import type { Places } from '../places.ts';
import { runBash } from './bash.ts';
import type { Dialect, SimpleCommand } from './effects.ts';
import { Shell } from './shell.ts';
import { copyOf, settledFolders, type ShellState } from './state.ts';
import { runTool } from './toolbox.ts';
import { runWindows } from './windows.ts';

export interface Analysis {
  commands: SimpleCommand[];
  /** The folders that the shell may have started in. */
  startedIn: string[];
  /** The shell afterwards, if the command line runs. */
  state: ShellState;
}

const MAX_LENGTH = 2_000_000;

/** Works out what a command line would do, without running any of it. It never throws. */
export function analyse(
  line: { command: string; cwd?: string; shell?: Dialect },
  before: ShellState,
  places: Places,
  branch: string | undefined,
): Analysis {
  const dialect = line.shell ?? (process.platform === 'win32' ? 'powershell' : 'bash');
  const interpreters = { bash: runBash, powershell: runWindows, cmd: runWindows, program: runTool };
  const shell = new Shell(copyOf(before), places, branch, interpreters);
  shell.state.folders = line.cwd ? [{ path: shell.resolve(line.cwd, places.cwd) }] : settledFolders(before.folders);
  const startedIn = shell.state.folders.map(({ path }) => path);
  try {
    if (line.command.length > MAX_LENGTH) throw new RangeError('The command is too long.');
    shell.reveal(shell.script(line.command, dialect, []));
  } catch {
    // It is too long, too deep or too much work. What was found so far still counts.
    shell.unreadable(line.command);
  }
  return { commands: shell.commands, startedIn, state: shell.state };
}
