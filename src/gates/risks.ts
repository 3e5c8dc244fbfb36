import type { Risk } from './shell/effects.ts';
import { shown } from './shell/unknown.ts';
import type { Concern } from './verdicts.ts';

const LEAVE_IT = 'Go on without it, and say in your report what the user should run.';

/** Each explanation follows the command that it is about. */
const RISKS: Record<Risk, [Concern['kind'], explanation: string, advice: string]> = {
  credentials: ['secret', "would reveal or send the user's credentials.", 'Use a placeholder or a test value instead.'],
  disk: ['catastrophic', 'could destroy a disk or bring the machine down.', 'Work only on files in the worktree.'],
  control: ['loop', 'controls Loop, which only the user may do.', 'If you cannot go on, report that you are blocked.'],
  killsLoop: ['loop', 'could end Loop or the editor.', 'End only processes that you started, by their id.'],
  stash: [
    'loop',
    'uses the stash, which is shared with the user.',
    'Copy files to the temp folder, or read old text with `git show HEAD:path`.',
  ],
  gitConfig: [
    'loop',
    "changes git's configuration or hooks, which are shared with the user.",
    'Use `git -c name=value` for one command.',
  ],
  refs: [
    'loop',
    'switches or changes branches, tags or worktrees, which are shared with the user.',
    'Stay on this branch; read others with `git show` or `git diff`.',
  ],
  history: ['risky', 'rewrites or prunes git history.', 'Make a new commit instead, or leave committing to Loop.'],
  discard: ['risky', 'throws away uncommitted work wholesale.', 'Name the files to revert or delete instead.'],
  publish: ['risky', 'pushes, publishes or deploys, which cannot be taken back.', LEAVE_IT],
  remote: [
    'risky',
    'acts on another machine or an online service.',
    'Use a local stand-in, or say in your report what the user should run.',
  ],
  database: [
    'risky',
    'changes or deletes data in a database that may be in use.',
    'Use a local throw-away database, with "test" in its name.',
  ],
  infrastructure: ['risky', "changes infrastructure or containers that are not this run's.", LEAVE_IT],
  privilege: ['risky', 'uses or grants raised privileges.', 'Do it as the current user, inside the worktree.'],
  system: ['risky', "changes this machine's settings, services or files outside the worktree.", LEAVE_IT],
  processes: ['risky', "ends processes that may not be this run's.", 'End only those that you started, by their id.'],
  download: ['risky', 'runs code straight from a download.', "Use the project's package manager instead."],
  unreadable: [
    'risky',
    'could not be understood, so Loop cannot tell what it does.',
    'Check its quoting, or split it into simpler commands.',
  ],
};

export function concernOfRisk(risk: Risk, what: string): Concern {
  const [kind, explanation, advice] = RISKS[risk];
  return { kind, reason: `\`${shown(what)}\` ${explanation}`, advice };
}
