import type { Command } from 'commander';
import { type Answer, Control } from '../../core/ask.ts';
import { LoopError } from '../../core/errors.ts';
import { summaryOf } from '../../core/summary.ts';
import { answerRun, tellRun } from '../../engine/control.ts';
import { attach, currentState } from '../../engine/handle.ts';
import { recentEvents } from '../../store/events.ts';
import type { RunFolder } from '../../store/run-folder.ts';
import { describeEvent, printRun } from '../describe.ts';
import { conclude, follow } from '../follow.ts';
import {
  type Common,
  collect,
  isAttended,
  keyFromEnvironment,
  RUN_ARGUMENT,
  runCommand,
  runNamed,
  subcommand,
} from '../options.ts';
import { print, printJson, remark } from '../output.ts';

interface AnswerOptions extends Common {
  id?: string;
  note?: string;
  always?: boolean;
  answer?: string[];
}

export function register(program: Command): void {
  runCommand(program, 'watch', 'follow a run and answer its questions; Ctrl+C leaves it running', watch);
  runCommand(program, 'stop', 'stop a run now; it can be resumed', telling({ kind: 'stop' }, 'Stopped.'));
  runCommand(
    program,
    'wind-down',
    'finish the step, write a handoff note and pause',
    telling({ kind: 'wind-down' }, 'The run will pause when this step ends.'),
  );
  runCommand(
    program,
    'retry',
    'try at once, instead of waiting out a limit',
    telling({ kind: 'retry' }, 'Trying now.'),
  );
  subcommand(program, 'prompt', 'steer the running call, and every later one')
    .argument('<text>')
    .argument(...RUN_ARGUMENT)
    .action((text: string, name: string | undefined, options: Common) => {
      const { data } = Control.safeParse({ kind: 'prompt', text });
      if (data?.kind !== 'prompt') throw new LoopError('input', 'Guidance needs 1 to 10,000 characters.');
      return telling(data, 'The agent is told, now and in later calls.')(runNamed(name), options);
    });

  const answering = (
    name: string,
    description: string,
    choiceOf: (options: AnswerOptions) => Answer['choice'],
  ): Command =>
    runCommand(program, name, description, async (folder, options: AnswerOptions) => {
      const choice = choiceOf(options);
      const question = await answerRun(folder, { choice, note: options.note, replies: options.answer }, options.id);
      await confirmTo(options, folder, `${choice === 'deny' ? 'Denied' : 'Approved'}: ${question}`);
    })
      .option('--note <text>', 'for the agent; with deny, it sends a plan or a result back')
      .option('--id <id>', 'the question to answer (default: the oldest)');
  answering('approve', 'say yes to what a run asks', ({ always }) => (always ? 'always' : 'once'))
    .option('--always', 'allow the same action for the rest of the run')
    .option('--answer <text>', "answer the design's questions, in order; repeatable", collect);
  answering('deny', 'say no to what a run asks', () => 'deny');

  runCommand(program, 'background', 'hand a run to a process that outlives this terminal', async (folder, options) => {
    const { sendToBackground } = await import('../../engine/background.ts');
    await sendToBackground(folder, keyFromEnvironment());
    await confirmTo(
      options,
      folder,
      `The run goes on in the background. Follow it with: loop-cursor watch ${folder.runId}`,
    );
  });
}

function telling(
  control: Parameters<typeof tellRun>[1],
  done: string,
): (folder: RunFolder, options: Common) => Promise<void> {
  return async (folder, options) => {
    await tellRun(folder, control);
    await confirmTo(options, folder, done);
  };
}

async function confirmTo({ json, quiet }: Common, folder: RunFolder, done: string): Promise<void> {
  if (json) printJson(summaryOf(await currentState(folder)));
  else if (!quiet) print(done);
}

async function watch(folder: RunFolder, options: Common): Promise<void> {
  for (const event of recentEvents(folder, 20)) {
    const line = describeEvent(event, options);
    if (line) remark(...line);
  }
  const handle = await attach(folder, isAttended());
  if (handle) conclude(handle, await follow(handle, options), options);
  else printRun(folder, await currentState(folder), options.json);
}
