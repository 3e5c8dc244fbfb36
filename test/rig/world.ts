import assert from 'node:assert/strict';
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Backend, type BackendOptions, startBackend, type Turn } from './backend.ts';
import { throwAwayHome } from './home.ts';
import { endGroup } from './process-group.ts';
import { GOAL, honest, PROJECT } from './shop.ts';

const SCENARIO_TIMEOUT_MS = 120_000;
const PATIENCE_MS = 60_000;

/** A mocha test in a world of its own. What the scripted model throws fails it. `KEEP=1` keeps the folder. */
export function scenario(name: string, play: (world: World) => unknown): Mocha.Test {
  return it(name, async function () {
    const world = await World.open();
    // Mocha abandons a test that runs out of time, which would leave its processes running.
    const late = sleep(this.timeout() * 0.95, undefined, { ref: false }).then(() => {
      assert.fail(`no end in time (calls: ${world.steps})`);
    });
    try {
      await Promise.race([play(world), late]);
    } catch (error) {
      // What it left running may be writing there still, and a failure to delete would hide this one.
      await world.close({ keep: true });
      throw error;
    }
    await world.close();
  }).timeout(SCENARIO_TIMEOUT_MS);
}

/** Plays one step. `call` counts that step's calls from 1. */
export type Script = (turn: Turn, call: number) => unknown;
/** An object stands for its JSON. */
export type Files = Record<string, string | Buffer | object>;

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Standard output, where it is JSON. Each command has its own shape, which the test asserts. */
  json: any;
}

export interface Started {
  child: ChildProcess;
  done: Promise<Finished>;
}

export interface StartOptions {
  /** `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** Standard input. Unset: there is none. */
  input?: string;
}

/** A throw-away home, a project, the stand-in backend and the built CLI. */
export class World {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), 'loop-')));
  readonly home = join(this.root, 'home');
  readonly key = 'crsr_standin_0f3a9c7d1e2b4a68';
  readonly env = throwAwayHome(this.root);
  /** Every agent call so far. */
  readonly calls: (Pick<Turn, 'prompt' | 'rules' | 'model' | 'modelParams' | 'images'> & {
    step: string;
    cwd: string;
  })[] = [];
  repo = join(this.root, 'shop');
  model: Record<string, Script> = { ...honest };
  /** May answer a request in the stand-in's place. */
  onRequest: BackendOptions['onRequest'];
  /** The command line that starts the CLI. */
  command: [string, ...string[]] = [
    process.execPath,
    process.env.LOOP_TEST_CLI ?? resolve(import.meta.dirname, '../../dist/cli.js'),
  ];
  readonly #running = new Set<ChildProcess>();
  #backend: Backend | undefined;

  static async open(): Promise<World> {
    const world = new World();
    world.#backend = await startBackend({
      apiKey: world.key,
      models: ['default', 'composer-2.5'],
      heartbeatMs: 500,
      onTurn: (turn) => world.play(turn),
      onRequest: (request) => world.onRequest?.(request),
    });
    Object.assign(world.env, world.#backend.env);
    return world;
  }

  /** Records a call, and has the model play it. */
  play(turn: Turn): unknown {
    const { prompt, rules, model, modelParams, images } = turn;
    const step = /^# Loop step: (\w+)/.exec(prompt)?.[1] ?? 'other';
    this.calls.push({ step, prompt, rules, model, modelParams, images, cwd: turn.context.env.workspacePaths[0] });
    turn.usage({ inputTokens: 1000, outputTokens: 100 });
    const script = this.model[step];
    return script ? script(turn, this.count(step)) : turn.say('ok');
  }

  count(step: string): number {
    return this.calls.filter((call) => call.step === step).length;
  }

  /** Such as `design tests implement review`. */
  get steps(): string {
    return this.calls.map((call) => call.step).join(' ');
  }

  write(files: Files, folder = this.repo): void {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      const verbatim = typeof content === 'string' || Buffer.isBuffer(content);
      writeFileSync(join(folder, path), verbatim ? content : JSON.stringify(content, null, 2));
    }
  }

  read(path: string): string {
    return readFileSync(resolve(this.repo, path), 'utf8');
  }

  exists(path: string): boolean {
    return existsSync(resolve(this.repo, path));
  }

  git(...args: string[]): string {
    return execFileSync('git', args, { cwd: this.repo, env: this.env, encoding: 'utf8', stdio: 'pipe' });
  }

  /** Commits the shop project, with `extra` files over it. */
  project(extra: Files = {}, base: Files = PROJECT): void {
    mkdirSync(this.repo, { recursive: true });
    this.write({ ...base, ...extra });
    this.git('init', '-q');
    this.git('add', '-A');
    this.git('commit', '-qm', 'Start');
  }

  /** Everything of the user's that a run must leave alone. */
  checkout(): string {
    const work = ['status --porcelain', 'diff', 'ls-files -s', 'stash list'];
    const repository = ['rev-parse HEAD', 'symbolic-ref HEAD', 'config --local -l'];
    return [...work, ...repository].map((line) => this.git(...line.split(' '))).join('\n');
  }

  start(args: string[], { env, cwd = this.repo, input }: StartOptions = {}): Started {
    const [program, ...firstArgs] = this.command;
    const child = spawn(program, [...firstArgs, ...args], {
      cwd,
      env: { ...this.env, ...env },
      detached: process.platform !== 'win32',
    });
    this.#running.add(child);
    child.stdin.on('error', () => {}).end(input);
    const closed = new Promise<number | null>((ended, fail) => child.once('close', ended).once('error', fail));
    const done = Promise.all([closed, text(child.stdout), text(child.stderr)]).then(([code, stdout, stderr]) => {
      this.#running.delete(child);
      return { code, stdout, stderr, json: parseIfJson(stdout) };
    });
    return { child, done };
  }

  cli(args: string[], options?: StartOptions): Promise<Finished> {
    return this.start(args, options).done;
  }

  startGoal(args: string[] = [], options?: StartOptions): Started {
    return this.start(['run', '--goal', GOAL, '--json', ...args], options);
  }

  goal(args?: string[], options?: StartOptions): Promise<Finished> {
    return this.startGoal(args, options).done;
  }

  /** Waits for `condition` to give something truthy, and returns that. */
  async until<Value>(what: string, condition: () => Value | Promise<Value>): Promise<NonNullable<Value>> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
      const value = await condition();
      if (value) return value;
    }
    return assert.fail(`never happened: ${what} (calls: ${this.steps})`);
  }

  assertComplete(run: Finished, verdict?: 'verified' | 'checked' | 'reviewed'): void {
    const outcome = run.json as Outcome;
    assert.ok(run.code === 0 && outcome?.status === 'complete', `expected a complete run; ${this.#describe(run)}`);
    if (verdict) assert.equal(outcome.verdict, verdict);
  }

  /** The run ended by its own decision, after that step had its turn: no crash, and no pass. */
  assertBlocked(run: Finished, after = 'implement'): void {
    const blocked = run.code === 1 && (run.json as Outcome)?.status === 'blocked';
    assert.ok(blocked && this.count(after) > 0, `expected a blocked run; ${this.#describe(run)}`);
  }

  #describe(run: Finished): string {
    return `exit ${run.code}, calls: ${this.steps}\n${run.stdout.slice(-1000)}\n${run.stderr.slice(-2000)}`;
  }

  /** Throws what the scripted model threw, since that explains any other failure. */
  async close({ keep = Boolean(process.env.KEEP) } = {}): Promise<void> {
    for (const child of this.#running) endGroup(child);
    await this.#backend?.close();
    if (!keep) rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    if (process.env.KEEP) console.log(`Kept ${this.root}`);
    if (this.#backend?.scriptErrors.length) throw this.#backend.scriptErrors[0];
  }
}

type Outcome = { status?: string; verdict?: string } | undefined;

function parseIfJson(output: string): unknown {
  try {
    return JSON.parse(output);
  } catch {
    return undefined;
  }
}
