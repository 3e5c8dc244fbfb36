import { spawnSync } from 'node:child_process';
import { type Command, InvalidArgumentError } from 'commander';
import { projectAt } from '../engine/host.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { findRun } from '../store/runs.ts';

export interface Common {
  json?: boolean;
  verbose?: boolean;
  quiet?: boolean;
}

export function subcommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .option('--json', 'print one JSON object, and nothing else, on standard output')
    .option('-v, --verbose', 'say more')
    .option('-q, --quiet', 'say less');
}

export const RUN_ARGUMENT = ['[run]', 'a run id, or its start or end (default: the newest run)'] as const;

/** A subcommand whose one argument is a run. */
export function runCommand<Options extends Common>(
  parent: Command,
  name: string,
  description: string,
  action: (folder: RunFolder, options: Options) => void | Promise<void>,
): Command {
  return subcommand(parent, name, description)
    .argument(...RUN_ARGUMENT)
    .action((run: string | undefined, options: Options) => action(runNamed(run), options));
}

export function runNamed(name: string | undefined): RunFolder {
  return findRun(projectAt(process.cwd()).checkout, name);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,12}$/.test(value)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(value);
}

/** Whether a person can both see a question and answer it. */
export function isAttended(): boolean {
  return Boolean(process.stdin.isTTY) && isInForeground();
}

/** A job in the shell's background that read from the terminal would be suspended. */
export function isInForeground(): boolean {
  if (!process.stderr.isTTY) return false;
  if (process.platform === 'win32') return true;
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', String(process.pid)], { encoding: 'utf8' });
  return error !== undefined || stdout.includes('+');
}

export function keyFromEnvironment(): string | undefined {
  return process.env.CURSOR_API_KEY?.trim() || undefined;
}
