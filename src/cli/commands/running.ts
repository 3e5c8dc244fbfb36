import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import * as z from 'zod';
import { parseFlags } from '../../config/settings.ts';
import { LoopError } from '../../core/errors.ts';
import { withAgents } from '../../engine/agents.ts';
import type { RunHandle } from '../../engine/handle.ts';
import { projectAt } from '../../engine/host.ts';
import { updateRun } from '../../engine/result.ts';
import { continueRun, resumeRun } from '../../engine/resume.ts';
import { startRun } from '../../engine/start.ts';
import type { RunFolder } from '../../store/run-folder.ts';
import { findRun } from '../../store/runs.ts';
import { readIfPresent } from '../../system/files.ts';
import { findCheckout } from '../../system/paths.ts';
import { askBeforeStart } from '../consent.ts';
import { printRun } from '../describe.ts';
import { endStartUp } from '../early-stop.ts';
import { conclude, runToEnd } from '../follow.ts';
import { type Common, collect, RUN_ARGUMENT, runCommand, runNamed, subcommand } from '../options.ts';
import { remark } from '../output.ts';
import { hostOf, withSettingFlags } from '../setting-flags.ts';

interface RunOptions extends Common {
  goal?: string;
  spec?: string;
  plan?: string;
  attach?: string[];
  planOnly?: boolean;
}

interface ResumeOptions extends Common {
  stateFile?: string;
  keyFromStdin?: boolean;
}

export function register(program: Command): void {
  const commands = [
    subcommand(program, 'run', 'work on a goal until it is proven, or cannot be')
      .addOption(new Option('--goal <text>', 'what should be true when the work is done').conflicts(['spec', 'plan']))
      .addOption(new Option('--spec <file>', 'a LOOP_SPEC.md').conflicts('plan'))
      .option('--plan <file>', 'a Markdown plan, whose unticked boxes are the tasks')
      .option('--attach <file>', 'a text file or an image for the agent to see; repeatable', collect)
      .option('--plan-only', 'stop after the design, and change nothing')
      .action(run),
    subcommand(program, 'resume', 'take up a run that has paused, stopped or hit a cap')
      .argument(...RUN_ARGUMENT)
      .option('--state-file <path>', 'name the run by its state.json')
      .addOption(new Option('--key-from-stdin').hideHelp())
      .action(resume),
    subcommand(program, 'continue', 'ask for more of a run that has ended')
      .argument('<feedback>')
      .argument(...RUN_ARGUMENT)
      .action(async (feedback: string, name: string | undefined, options: Common) =>
        see(await continueRun(hostOf(options), runNamed(name), feedback), options),
      ),
    runCommand(program, 'update', "move a run's work onto what you have now, and verify it again", update),
  ];
  for (const command of commands) withSettingFlags(command);
}

async function run(options: RunOptions): Promise<void> {
  const { goal, spec, plan, attach, planOnly } = options;
  const host = hostOf(options);
  await askBeforeStart(host);
  const from = spec !== undefined ? { spec } : plan !== undefined ? { plan } : { goal };
  await see(await startRun(host, { from, attachments: attach, planOnly }), options);
}

async function resume(name: string | undefined, options: ResumeOptions): Promise<void> {
  const folder = options.stateFile === undefined ? runNamed(name) : runOfStateFile(resolve(options.stateFile));
  const stored = folder.load();
  if (stored.ending?.cause === 'complete' && stored.taken?.how !== 'discarded')
    return printRun(folder, stored, options.json);
  const host = hostOf(options);
  const key = options.keyFromStdin ? (await text(process.stdin)) || undefined : host.key;
  await see(await resumeRun({ ...host, key }, folder), options);
}

async function update(folder: RunFolder, options: Common): Promise<void> {
  const host = hostOf(options);
  // A verified run is not given up unless it can be verified again.
  await withAgents(host.key, { ...folder.load().settings, ...parseFlags(host.flags) }, (agents) => agents.check());
  if (await updateRun(folder)) return see(await resumeRun(host, folder), options);
  remark('The run is up to date.');
  printRun(folder, folder.load(), options.json);
}

async function see(handle: RunHandle, options: Common): Promise<void> {
  if (!options.quiet) remark(`Run ${handle.state.runId}, on ${handle.state.branch}`);
  const ended = runToEnd(handle, options);
  endStartUp();
  conclude(handle, await ended, options);
}

function runOfStateFile(path: string): RunFolder {
  if (!existsSync(path)) throw new LoopError('input', `There is no file ${path}.`);
  const checkout = findCheckout(dirname(path)) ?? projectAt(process.cwd()).checkout;
  // In a run's own folder, even a damaged file names the run.
  if (basename(resolve(path, '../..')) === 'runs') return findRun(checkout, basename(dirname(path)));
  try {
    return findRun(checkout, z.object({ runId: z.string() }).parse(JSON.parse(readIfPresent(path) ?? '')).runId);
  } catch (error) {
    throw error instanceof LoopError ? error : new LoopError('input', `${path} is not the state of a run.`);
  }
}
