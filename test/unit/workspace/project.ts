import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { claimBranch } from '../../../src/workspace/branches.ts';
import { Checkout } from '../../../src/workspace/checkout.ts';
import { removeAll } from '../../../src/workspace/disk.ts';
import { Repository } from '../../../src/workspace/repository.ts';
import { captureStartingPoint } from '../../../src/workspace/starting-point.ts';

/** Text, a link, a script, or null to delete. */
export type Files = Record<string, string | { link: string } | { script: string } | null>;

export const posixOnly = process.platform === 'win32' ? it.skip : it;
export const holdsSecret = async (_path, before, after) => /SECRET/.test(after ?? '') && !/SECRET/.test(before ?? '');
export const lines = (...changed) =>
  Array.from({ length: 12 }, (_, n) => `line ${n}${changed.includes(n) ? ' changed' : ''}\n`).join('');

let sandbox: string;

/** Gives each test of the suite a folder and a home of its own. */
export function useSandbox() {
  let saved;
  beforeEach(() => {
    saved = { ...process.env };
    sandbox = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), 'loop workspace é-')));
    for (const name of Object.keys(process.env)) if (/^(GIT_|XDG_)/.test(name)) delete process.env[name];
    Object.assign(process.env, { HOME: sandbox, XDG_DATA_HOME: join(sandbox, 'data'), GIT_CONFIG_NOSYSTEM: '1' });
    userConfig('[user]\nname = Dev\nemail = dev@example.com');
  });
  afterEach(async () => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, saved);
    await removeAll(sandbox);
  });
}

export function userConfig(text: string) {
  fs.writeFileSync(join(sandbox, '.gitconfig'), `[init]\ndefaultBranch = main\n${text}\n`);
}

export class Folder {
  readonly path: string;

  constructor(name: string) {
    this.path = join(sandbox, name);
  }

  git(...args: string[]) {
    const env = { ...process.env, GIT_OPTIONAL_LOCKS: '0' };
    return execFileSync('git', args, { cwd: this.path, env, encoding: 'utf8', stdio: 'pipe' }).replace(/\n$/, '');
  }

  write(files: Files) {
    for (const [name, content] of Object.entries(files)) {
      const file = join(this.path, name);
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.rmSync(file, { recursive: true, force: true });
      if (typeof content === 'string') fs.writeFileSync(file, content);
      else if (content && 'link' in content) fs.symlinkSync(content.link, file);
      else if (content) fs.writeFileSync(file, `#!/bin/sh\n${content.script}\n`, { mode: 0o755 });
    }
    return this;
  }

  commit(files: Files = {}) {
    this.write(files).git('add', '-A');
    this.git('commit', '-qm', 'Work', '--allow-empty');
    return this.git('rev-parse', 'HEAD');
  }

  /** Null if there is no such file. */
  read(name: string) {
    return fs.existsSync(join(this.path, name)) ? fs.readFileSync(join(this.path, name), 'utf8') : null;
  }

  /** Every file and link, but for those in `.git`. */
  files(folder = ''): Files {
    const entries = fs
      .readdirSync(join(this.path, folder), { withFileTypes: true })
      .flatMap((entry): [string, Files[string]][] => {
        const name = folder + entry.name;
        if (entry.name === '.git') return [];
        if (entry.isDirectory()) return Object.entries(this.files(`${name}/`));
        return [[name, entry.isSymbolicLink() ? { link: fs.readlinkSync(join(this.path, name)) } : this.read(name)]];
      });
    return Object.fromEntries(entries);
  }

  /** The files of a commit, with their text. */
  tree(commit: string) {
    const paths = this.git('ls-tree', '-rz', '--name-only', commit).split('\0').filter(Boolean);
    return Object.fromEntries(paths.map((path) => [path, this.git('cat-file', 'blob', `${commit}:${path}`)]));
  }

  /** All that a run must leave as it is. */
  state() {
    const [gitDir = '', common = ''] = this.git('rev-parse', '--absolute-git-dir', '--git-common-dir').split('\n');
    const bytes = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'base64') : null);
    return {
      files: this.files(),
      own: ['index', 'HEAD', 'MERGE_HEAD', 'AUTO_MERGE'].map((name) => bytes(join(gitDir, name))),
      config: bytes(resolve(this.path, common, 'config')),
      refs: this.git('for-each-ref', 'refs/heads/main', 'refs/stash'),
    };
  }
}

/** A repository with these files committed. Without any, it has no commit. */
export function project(files?: Files, name = 'project') {
  const folder = new Folder(name);
  fs.mkdirSync(folder.path);
  folder.git('init', '-q');
  if (files) folder.commit(files);
  return folder;
}

/** Starts a run as the engine does. */
export async function startRun(user: Folder, { runId = 'run', copy = [] as string[] } = {}) {
  const repository = await Repository.open(user.path, runId);
  const start = await captureStartingPoint(repository, { holdsSecret, copy });
  const base = start.base.commit;
  const branch = await claimBranch(repository, 'Goal', base);
  const work = new Folder(`worktrees/${runId}`);
  /** The checkout as a new owner would have it. */
  const reopen = () => new Checkout(repository, { path: work.path, branch, copy });
  const checkout = reopen();
  const readiness = await checkout.ensure(base);
  let head = base;
  let steps = 0;

  /** Writes files as an agent would, and commits what changed. */
  async function step(files: Files = {}) {
    work.write(files);
    const paths = (await checkout.changes()).map(({ path }) => path);
    steps++;
    ({ commit: head } = await checkout.commit({ parent: head, paths, message: `Step ${steps}`, stepId: `s${steps}` }));
    return head;
  }
  return { repository, start, base, branch, work, checkout, readiness, reopen, step };
}

export async function changesOf(checkout: Checkout) {
  return Object.fromEntries((await checkout.changes()).map(({ path, status }) => [path, status]));
}
