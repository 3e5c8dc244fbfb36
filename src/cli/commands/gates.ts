import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import * as z from 'zod';
import { LoopError } from '../../core/errors.ts';
import { dryGate, hooksDiff, hooksStatus, restoreHooks } from '../../engine/hooks.ts';
import { runCommand, subcommand } from '../options.ts';
import { print, printJson } from '../output.ts';
import { hostOf, withSettingFlags } from '../setting-flags.ts';

const Line = z.object({ command: z.string(), shell: z.enum(['bash', 'powershell', 'cmd']).nullish() });

export function register(program: Command): void {
  withSettingFlags(
    subcommand(
      program,
      'gate',
      'say what the gates would make of each {"command": "…"} line on standard input; runs nothing',
    )
      .option('--tree <dir>', 'the worktree to judge in, which need not exist (default: this folder)')
      .action(gate),
  );
  const hooks = program
    .command('hooks')
    .description("inspect the rules and hooks that Loop lays over a run's worktree");
  runCommand(hooks, 'status', "say whether Loop's files are in the worktree now", (folder, { json }) => {
    const status = hooksStatus(folder);
    if (json) return printJson(status);
    print(
      status.installed.length > 0
        ? `In the worktree now:\n  ${status.installed.join('\n  ')}`
        : "None of Loop's files are in the worktree now.",
    );
    print(status.hasOwnHooks ? "The project's own hooks run beside Loop's." : 'The project has no hooks of its own.');
    for (const problem of status.problems) print(problem, 'yellow');
  });
  runCommand(hooks, 'diff', "show how Loop's files differ from the project's own", async (folder, { json }) => {
    const diff = await hooksDiff(folder);
    return json ? printJson({ diff }) : print(diff);
  });
  runCommand(hooks, 'restore', "put the project's own files back after a crash", async (folder, { json }) => {
    const restored = await restoreHooks(folder);
    return json
      ? printJson({ restored })
      : print(restored ? "The project's own files are back." : 'There was nothing to restore.');
  });
}

async function gate(options: { tree?: string }): Promise<void> {
  const judge = dryGate(hostOf(options), resolve(options.tree ?? '.'));
  let number = 0;
  for await (const line of createInterface({ input: process.stdin })) {
    number++;
    if (!line.trim()) continue;
    const { command, shell } = parseLine(line, number);
    const decision = await judge(command, shell ?? undefined);
    const why =
      decision.verdict === 'allow'
        ? { gate: null, reason: 'No gate objects.' }
        : { gate: decision.gate, reason: decision.reason };
    process.stdout.write(`${JSON.stringify({ verdict: decision.verdict, ...why })}\n`);
  }
}

function parseLine(line: string, number: number): z.infer<typeof Line> {
  try {
    return Line.parse(JSON.parse(line.trim()));
  } catch {
    throw new LoopError(
      'input',
      `Line ${number} is not {"command": "…"}, with an optional "shell" of bash, powershell or cmd.`,
    );
  }
}
