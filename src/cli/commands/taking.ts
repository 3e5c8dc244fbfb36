import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { codeOf } from '../../core/errors.ts';
import { summaryOf } from '../../core/summary.ts';
import { listSome } from '../../core/text.ts';
import { crashedRuns, discardRun, resetRun } from '../../engine/cleanup.ts';
import { projectAt } from '../../engine/host.ts';
import { applyRun, changesOf, mergeRun } from '../../engine/result.ts';
import { unwindRun } from '../../engine/unwind.ts';
import type { RunFolder } from '../../store/run-folder.ts';
import { type Common, runCommand, runNamed, subcommand, wholeNumber } from '../options.ts';
import { print, printJson, table } from '../output.ts';

export function register(program: Command): void {
  runCommand(program, 'diff', 'show what a run changed', diff).option('--stat', 'only list the files');
  runCommand(program, 'apply', "bring a run's changes into your files, without committing", doing(applyRun));
  runCommand(program, 'merge', "merge a run's commits into your branch", doing(mergeRun));
  runCommand(program, 'discard', "remove a run's branch, worktree and transcripts", doing(discardRun));
  runCommand(program, 'unwind', "rewind a run's code and state to a savepoint", unwind).requiredOption(
    '--to <savepoint>',
    'a number from "loop-cursor savepoints"',
    wholeNumber,
  );
  subcommand(program, 'reset', 'clear what a crash left; no work is lost')
    .argument('[run]', 'default: every run whose process died')
    .action(reset);
}

function doing(
  operation: (folder: RunFolder) => Promise<string>,
): (folder: RunFolder, options: Common) => Promise<void> {
  return async (folder, { json }) => {
    const message = await operation(folder);
    if (json) printJson({ ...summaryOf(folder.load()), message });
    else print(message);
  };
}

function unwind(folder: RunFolder, options: Common & { to: number }): Promise<void> {
  return doing(async () => {
    const { undo, aside = '' } = await unwindRun(folder, options.to);
    return `Rewound to savepoint ${options.to}. Resume to go on, or undo this with: loop-cursor unwind --to ${undo}\n${aside}`.trim();
  })(folder, options);
}

async function diff(folder: RunFolder, { stat, json }: Common & { stat?: boolean }): Promise<void> {
  const changes = await changesOf(folder);
  if (json) return printJson({ ...changes.range, files: await changes.files() });
  if (stat) {
    const files = await changes.files();
    return print(
      table(
        files.map(({ status, path, linesAdded, linesDeleted }) => [status, `+${linesAdded}`, `-${linesDeleted}`, path]),
      ),
    );
  }
  // A pipe gets the exact bytes, for `git apply`. A terminal must not obey what a file holds.
  if (process.stdout.isTTY) return printPatch(changes.patch());
  await pipeline(changes.patch(), process.stdout, { end: false }).catch((error: unknown) => {
    if (codeOf(error) !== 'EPIPE') throw error;
  });
}

async function printPatch(patch: AsyncIterable<Uint8Array>): Promise<void> {
  const colors = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' } as const;
  for await (const line of createInterface({ input: Readable.from(patch) })) {
    print(line, Object.entries(colors).find(([start]) => line.startsWith(start))?.[1]);
  }
}

async function reset(name: string | undefined, { json }: Common): Promise<void> {
  const folders = name === undefined ? await crashedRuns(projectAt(process.cwd()).checkout) : [runNamed(name)];
  for (const folder of folders) await resetRun(folder);
  const cleared = folders.map(({ runId }) => runId);
  if (json) printJson({ cleared });
  else
    print(
      cleared.length > 0
        ? `Cleared what was left of ${listSome(cleared)}. Each can be resumed.`
        : 'There is nothing to clear.',
    );
}
