import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Activity, Call, Reply } from '../../../src/agents/port.ts';
import type { Action } from '../../../src/core/action.ts';
import { throwAwayHome } from '../../rig/home.ts';

export type Files = Record<string, string | { link: string }>;

export const posixOnly = process.platform === 'win32' ? it.skip : it;

/** A throw-away home with a linked worktree in it, and a record of what the calls there reported. */
export class Bench {
  readonly root = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'loop-agents-')));
  readonly worktree = join(this.root, "it's a tree");
  readonly scratch = join(this.root, 'scratch');
  readonly activities: Activity[] = [];
  readonly judged: { action: Action; speaker: string }[] = [];
  readonly abort = new AbortController();
  readonly #saved = { ...process.env };

  constructor() {
    setEnvironment(throwAwayHome(this.root));
  }

  project(files: Files = {}) {
    const repo = join(this.root, 'repo');
    this.write({ 'README.md': '# Shop\n', ...files }, repo);
    for (const args of [
      ['init'],
      ['add', '-Af'],
      ['commit', '-m', 'Start'],
      ['worktree', 'add', '-b', 'loop', this.worktree],
    ]) {
      execFileSync('git', args, { cwd: repo, stdio: 'ignore' });
    }
  }

  write(files: Files, folder = this.worktree) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(folder, name);
      fs.mkdirSync(dirname(path), { recursive: true });
      if (typeof content === 'string')
        fs.writeFileSync(path, content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
      else fs.symlinkSync(content.link, path);
    }
  }

  read = (path: string) => fs.readFileSync(join(this.worktree, path), 'utf8');
  exists = (path: string) => fs.existsSync(join(this.worktree, path));
  git = (...args: string[]) => execFileSync('git', args, { cwd: this.worktree, encoding: 'utf8' });

  /** Every file, link and folder of the worktree, and how git's index marks them. */
  snapshot() {
    const entries = (folder: string) =>
      fs.readdirSync(folder, { withFileTypes: true }).map((entry) => {
        const path = join(folder, entry.name);
        if (entry.isSymbolicLink()) return [entry.name, { link: fs.readlinkSync(path) }];
        return [entry.name, entry.isFile() ? [fs.statSync(path).mode, fs.readFileSync(path, 'latin1')] : entries(path)];
      });
    return { files: entries(this.worktree), index: this.git('ls-files', '-t') };
  }

  /** Unless `changes` says otherwise, whatever mentions "forbidden" is denied. */
  call(changes: Partial<Call> = {}): Call {
    return {
      runId: 'agents-test',
      step: 'implement',
      model: undefined,
      worktree: this.worktree,
      cwd: this.worktree,
      scratch: this.scratch,
      env: {},
      rules: { global: 'Be honest.', step: 'Implement it.', globs: ['src/**'] },
      signal: this.abort.signal,
      judge: async (action, speaker) => {
        this.judged.push({ action, speaker });
        const forbidden = JSON.stringify(action).includes('forbidden');
        return forbidden ? { allowed: false, message: 'Not that – try another way.' } : { allowed: true };
      },
      onActivity: (activity) => this.activities.push(activity),
      ...changes,
    };
  }

  get warnings() {
    return this.activities.flatMap((activity) => (activity.kind === 'warning' ? [activity.text] : []));
  }

  close() {
    setEnvironment(this.#saved);
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

function setEnvironment(environment: NodeJS.ProcessEnv) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
}

export function faultIn(reply: Reply) {
  assert.ok('fault' in reply, `expected a fault, got ${JSON.stringify(reply)}`);
  return reply.fault;
}

export function textIn(reply: Reply) {
  assert.ok('text' in reply, `expected a reply, got ${JSON.stringify(reply)}`);
  return reply.text;
}

export async function until(what: string, condition: () => unknown) {
  for (let tries = 0; tries < 600; tries++) {
    if (condition()) return;
    await sleep(25);
  }
  assert.fail(`never happened: ${what}`);
}
