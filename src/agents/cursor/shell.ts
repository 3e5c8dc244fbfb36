import { basename, isAbsolute } from 'node:path';
import { isProgram } from '../../system/environment.ts';
import { findBash } from '../../system/shell.ts';

export interface AgentShell {
  /** How the gates must read the agent's commands. */
  dialect: 'bash' | 'powershell';
  /** What makes the SDK choose this shell. */
  env: Record<string, string | undefined>;
}

/** The shell for the agent's commands. Left alone, the SDK trusts variables that are often unset or wrong. */
export function agentShell(): AgentShell {
  if (process.platform !== 'win32') {
    // Hooks run in it too, so it must exist and read POSIX quoting.
    const own = process.env.SHELL ?? '';
    const usable = isAbsolute(own) && ['bash', 'zsh'].includes(basename(own)) && isProgram(own);
    return { dialect: 'bash', env: { SHELL: usable ? own : findBash() } };
  }
  // Git's bash runs the checks too, but the SDK accepts it only at a path that looks like Git's.
  const bash = findBash();
  return /git.*bash\.exe$/i.test(bash)
    ? { dialect: 'bash', env: { SHELL: bash, EXEPATH: bash, MSYSTEM: process.env.MSYSTEM ?? 'MINGW64' } }
    : { dialect: 'powershell', env: { SHELL: 'powershell', EXEPATH: undefined, MSYSTEM: undefined } };
}
