import { Command, CommanderError } from 'commander';
import { LoopError, messageOf } from '../core/errors.ts';
import { beginStartUp } from './early-stop.ts';
import { complain, printJson } from './output.ts';

type Group = { register(program: Command): void };

const RUNNING = ['run', 'resume', 'continue', 'update'];
/** A command loads only its own group, which keeps `status` as quick as Node itself allows. */
const GROUPS: [names: string[], load: () => Promise<Group>][] = [
  [RUNNING, () => import('./commands/running.ts')],
  [['status', 'list', 'logs', 'savepoints'], () => import('./commands/inspecting.ts')],
  [
    ['watch', 'stop', 'wind-down', 'prompt', 'approve', 'deny', 'retry', 'background'],
    () => import('./commands/controlling.ts'),
  ],
  [['diff', 'apply', 'merge', 'discard', 'unwind', 'reset'], () => import('./commands/taking.ts')],
  [['spec'], () => import('./commands/specs.ts')],
  [['gate', 'hooks'], () => import('./commands/gates.ts')],
  [['init', 'trust', 'doctor', 'models', 'whoami', 'login', 'logout'], () => import('./commands/setting-up.ts')],
];
const EXIT_CODES = { failure: 1, input: 2, auth: 3 };

/** With flags alone, the command is `run`, or `resume` if they name a state file. */
function withCommand(args: string[]): string[] {
  const verbosity = args.findIndex((arg) => !/^(-[vq]|--verbose|--quiet|--json)$/.test(arg));
  const [first, ...rest] = [...args.slice(Math.max(verbosity, 0)), ...args.slice(0, Math.max(verbosity, 0))];
  if (first === undefined || /^(-[hV]|--help|--version)$/.test(first)) return args;
  if (!first.startsWith('-')) return [first, ...rest];
  return [args.some((arg) => /^--state-file(=|$)/.test(arg)) ? 'resume' : 'run', ...args];
}

async function main(args: string[]): Promise<void> {
  if (process.versions.bun) return (await import('./on-node.ts')).restartOnNode(args);
  if (RUNNING.includes(args[0] ?? '')) beginStartUp();
  const program = new Command('loop-cursor')
    .description('Give an agent a goal, and come back to a branch with evidence that Loop gathered itself.')
    .version(LOOP_VERSION)
    .showSuggestionAfterError()
    .exitOverride();
  const named = GROUPS.filter(([names]) => names.includes(args[0] ?? ''));
  for (const [, load] of named.length > 0 ? named : GROUPS) (await load()).register(program);
  await program.parseAsync(args, { from: 'user' });
}

// A reader that has gone, such as `head` or a closed terminal, is no reason to crash in the middle of a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const args = withCommand(process.argv.slice(2));
main(args).catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.input;
  else {
    process.exitCode = error instanceof LoopError ? EXIT_CODES[error.kind] : EXIT_CODES.failure;
    complain(
      error instanceof Error && args.some((arg) => /^(-v|--verbose)$/.test(arg))
        ? (error.stack ?? '')
        : messageOf(error),
    );
  }
  if (process.exitCode && args.includes('--json')) printJson({ error: messageOf(error) });
});
