import { existsSync } from 'node:fs';
import { extname, join } from 'node:path';
import * as z from 'zod';
import { LoopError } from '../core/errors.ts';
import { isProgram } from '../system/environment.ts';
import { readUserFile } from '../system/files.ts';
import { parseJsonc } from '../system/jsonc.ts';
import { gitPath } from '../system/paths.ts';
import { quote } from '../system/shell.ts';

const WORKTREES_JSON = '.cursor/worktrees.json';

const Entry = z.union([z.string().trim(), z.array(z.string().trim())]).nullish();
const Worktrees = z.object({ 'setup-worktree': Entry, 'setup-worktree-unix': Entry, 'setup-worktree-windows': Entry });

/** The commands that Cursor's own worktree setup would run in `folder`. Undefined if it has none for this platform. */
export function readWorktreesJson(folder: string, top: string): string[] | undefined {
  const path = join(folder, WORKTREES_JSON);
  if (!existsSync(path)) return undefined;
  const bad = (problem: string): LoopError => new LoopError('input', `${gitPath(top, path)} ${problem}`);

  const { value, fault } = parseJsonc(readUserFile(path));
  if (fault) throw bad(`is not valid JSON: ${fault.what} on line ${fault.line}. Correct it and try again.`);
  const { data, error } = Worktrees.safeParse(value ?? {});
  if (error) {
    const key = error.issues[0]?.path[0] ?? 'setup-worktree';
    throw bad(`must be an object whose "${String(key)}" is a list of commands or the path of a script.`);
  }

  const forWindows = process.platform === 'win32' ? data['setup-worktree-windows'] : undefined;
  const forUnix = process.platform === 'win32' ? undefined : data['setup-worktree-unix'];
  const entry = forWindows ?? forUnix ?? data['setup-worktree'];
  if (typeof entry !== 'string') {
    return entry
      ?.filter((command) => command !== '')
      .map((command) => (forWindows ? inWindowsShell(command) : command));
  }
  const script = join(folder, '.cursor', entry);
  if (entry === '' || !existsSync(script)) {
    throw bad(`names the script "${entry}", which is not there. Give a path from that file, or a list of commands.`);
  }
  return [scriptCommand(gitPath(folder, script), isProgram(script))];
}

const POWERSHELL = 'powershell -NoProfile -ExecutionPolicy Bypass';

function scriptCommand(path: string, isExecutable: boolean): string {
  const extension = extname(path).toLowerCase();
  if (extension === '.ps1') return `${POWERSHELL} -File ${quote(path)}`;
  if (/^\.[cm]?js$/.test(extension)) return `node ${quote(path)}`;
  return isExecutable ? quote(`./${path}`) : `bash ${quote(path)}`;
}

/** Commands for Windows are written for PowerShell or cmd. Git's bash would take `/c` for a path, hence `//c`. */
function inWindowsShell(command: string): string {
  const isPowerShell = /\$env:|\.ps1\b|\b[A-Z][a-z]+-[A-Z]/.test(command);
  return `${isPowerShell ? `${POWERSHELL} -Command` : 'cmd //c'} ${quote(command)}`;
}
