import { devNull } from 'node:os';
import { execa, type Result, type ResultPromise } from 'execa';
import { LoopError } from '../core/errors.ts';
import { clipMiddle, printable } from '../core/text.ts';
import { childEnvironment, programsOnPath } from '../system/environment.ts';
import { newTag, TAG_VARIABLE } from '../system/process-tree.ts';

export interface GitContext {
  folder: string;
  /** Tags each process, so that the run's next owner ends any that is left. */
  runId?: string;
  signal?: AbortSignal;
  env?: Record<string, string | undefined>;
  config?: string[];
  /** Runs as the user would: with their hooks, signing and terminal. Untagged, since only they should end it. */
  asUser?: boolean;
}

export interface GitOutcome {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Overrides whatever would run a program, start a daemon, hide a change or write to the shared config. */
const OWN_CONFIG = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=',
  'core.splitIndex=false',
  'core.untrackedCache=false',
  'core.ignoreStat=false',
  'core.safecrlf=false',
  'core.quotePath=false',
  'core.longpaths=true',
  'core.filesRefLockTimeout=1000',
  'core.packedRefsTimeout=5000',
  'checkout.workers=0',
  'gc.auto=0',
  'maintenance.auto=false',
  'submodule.recurse=false',
  'worktree.useRelativePaths=false',
  'lfs.skipDownloadErrors=true',
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
  'user.useConfigOnly=true',
];

const OWN_ENVIRONMENT = {
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GIT_LITERAL_PATHSPECS: '1',
  GIT_GLOB_PATHSPECS: undefined,
  GIT_ICASE_PATHSPECS: undefined,
  GIT_DIFF_OPTS: undefined,
  GIT_CONFIG: undefined,
};

/** Of a ref that it could not write, git does not give the cause. */
const DISK_FULL = /No space left on device|Dis[kc] quota exceeded|Out of diskspace|couldn't write '.*\.lock'/i;

const PROCESS_OPTIONS = {
  encoding: 'buffer',
  stripFinalNewline: false,
  maxBuffer: 2 ** 30,
  extendEnv: false,
  reject: false,
} as const;
type ProcessOptions = typeof PROCESS_OPTIONS;

/** Runs git. Every method rejects with the signal's reason on abort, and with the code `ENOSPC` on a full disk. */
export class Git {
  readonly #context: GitContext;

  constructor(context: GitContext) {
    this.#context = context;
  }

  get folder(): string {
    return this.#context.folder;
  }

  with(changes: Partial<GitContext>): Git {
    const { env, config = [] } = this.#context;
    return new Git({
      ...this.#context,
      ...changes,
      env: { ...env, ...changes.env },
      config: [...config, ...(changes.config ?? [])],
    });
  }

  /** Standard output, less its last line break. */
  async run(args: string[], input?: string): Promise<string> {
    return (await this.bytes(args, input)).toString().replace(/\n$/, '');
  }

  /** The fields of output that was asked for with `-z`. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').slice(0, -1);
  }

  async bytes(args: string[], input?: string): Promise<Buffer> {
    const result = await this.#start(args, input);
    this.#requireSuccess(args, result);
    return Buffer.from(result.stdout);
  }

  /** For a command whose failure is an answer. */
  async attempt(args: string[], input?: string | Uint8Array): Promise<GitOutcome> {
    const result = await this.#start(args, input);
    this.#requireAnswer(args, result);
    return { ok: !result.failed, stdout: decode(result.stdout).replace(/\n$/, ''), stderr: decode(result.stderr) };
  }

  /** Output of any size. Leaving the loop early ends the process. */
  async *stream(args: string[]): AsyncGenerator<Uint8Array> {
    const child = this.#start(args, undefined, false);
    try {
      yield* child.stdout;
      this.#requireSuccess(args, await child);
    } finally {
      if (child.exitCode === null) child.kill();
      await child;
    }
  }

  #start(args: string[], input: string | Uint8Array = '', keepOutput = true): ResultPromise<ProcessOptions> {
    const { folder, runId, signal, env, config = [], asUser } = this.#context;
    signal?.throwIfAborted();
    const [program] = programsOnPath('git');
    if (!program)
      throw new LoopError('input', 'Loop needs git and found none on PATH. Install it from git-scm.com.', {
        fix: 'git',
      });
    const overrides = asUser ? [] : [...OWN_CONFIG, ...config].flatMap((entry) => ['-c', entry]);
    const tag = runId === undefined ? {} : { [TAG_VARIABLE]: newTag(runId) };
    const options = {
      ...PROCESS_OPTIONS,
      cwd: folder,
      env: childEnvironment(asUser ? {} : { ...OWN_ENVIRONMENT, ...tag, ...env }),
      input,
      buffer: { stdout: keepOutput },
      cancelSignal: signal,
      forceKillAfterDelay: 2000,
      killDescendants: !asUser,
      cleanup: !asUser,
    };
    return execa(program, [...overrides, ...args], options as ProcessOptions);
  }

  #requireSuccess(args: string[], result: Result<ProcessOptions>): void {
    this.#requireAnswer(args, result);
    if (result.failed) throw gitFailure(args, decode(result.stderr));
  }

  #requireAnswer(args: string[], result: Result<ProcessOptions>): void {
    this.#context.signal?.throwIfAborted();
    if (!result.failed) return;
    const stderr = decode(result.stderr);
    if (DISK_FULL.test(stderr)) {
      const cause = gitFailure(args, stderr);
      throw Object.assign(new LoopError('failure', 'The disk is full. Free some space.', { cause }), {
        code: 'ENOSPC',
      });
    }
    if (result.exitCode === undefined) throw gitFailure(args, result.originalMessage || `ended by ${result.signal}`);
  }
}

export function gitFailure(args: string[], stderr: string): LoopError {
  return new LoopError('failure', `git ${args[0]} failed: ${clipMiddle(printable(stderr).trim(), 1500)}`);
}

/** Input for a command that was given `-z`. */
export function nulTerminated(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}

function decode(bytes: Uint8Array | undefined): string {
  return new TextDecoder().decode(bytes);
}
