import assert from 'node:assert/strict';
import { chmodSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Repository } from '../../../src/workspace/repository.ts';
import { captureStartingPoint } from '../../../src/workspace/starting-point.ts';
import { type Files, Folder, holdsSecret, posixOnly, project, startRun, userConfig, useSandbox } from './project.ts';

/** The run starts with these files, and the user's checkout is as it was. */
async function check(user, expected, options?) {
  const before = user.state();
  const run = await startRun(user, options);
  assert.deepEqual(user.tree(run.base), expected);
  await run.step({ made: 'by the agent' });
  assert.deepEqual(user.state(), before);
  return run;
}

describe('the starting point', () => {
  useSandbox();

  it('is HEAD when nothing is uncommitted', async () => {
    const user = project({ a: 'a' });
    user.git('checkout', '--detach');
    user.write({ a: 'staged, then put back' }).git('add', 'a');
    const { start } = await check(user.write({ a: 'a' }), { a: 'a' });
    assert.deepEqual([start.base.commit, start.carried], [start.origin, []]);
  });

  it('carries staged, unstaged and untracked work, and no junk', async () => {
    const user = project({ staged: '1', both: '1', gone: '1', uncached: '1', moved: '1', '.gitignore': '*.log' });
    user.write({ staged: '2', both: '2', 'forced.log': '2', 'node_modules/staged': '2', intent: '2', brief: '2' });
    user.git('add', '-f', 'staged', 'both', 'forced.log', 'node_modules', 'brief');
    user.git('add', '-N', 'intent');
    user.git('rm', '--cached', 'uncached');
    user.git('mv', 'moved', 're named');
    user.write({
      both: '3',
      gone: null,
      brief: null,
      'new/é': '3',
      'x.log': '',
      '.cursor/loop-cursor/config.json': '',
    });
    user.write({ 'app/__pycache__/x': '', 'target/CACHEDIR.TAG': '', 'target/x': '', 'a/env/pyvenv.cfg': '' });
    project({ x: 'x' }, 'project/other');
    const kept = {
      staged: '2',
      both: '3',
      uncached: '1',
      're named': '1',
      'forced.log': '2',
      intent: '2',
      'new/é': '3',
    };
    const { start } = await check(user, { ...kept, '.gitignore': '*.log' });
    assert.match(user.git('log', '-1', '--format=%P %s', start.base.commit), RegExp(`${start.origin} .*uncommitted`));
    assert.equal(user.git('for-each-ref', '--format=%(objectname)', 'refs/loop/run/base-*'), start.base.commit);
  });

  it('makes no object of a secret or a copy', async () => {
    const user = project({ config: 'plain', old: 'SECRET' });
    user.write({ config: 'SECRET 1', key: 'SECRET 2', old: 'SECRET, edited', '.env': 'copied' });
    const { start } = await check(user, { config: 'plain', old: 'SECRET, edited' }, { copy: ['.env'] });
    assert.deepEqual([start.withheld, start.carried], [['config', 'key'], ['old']]);
    assert.doesNotMatch(user.git('cat-file', '--batch-all-objects', '--batch'), /SECRET \d|copied/);
  });

  it('skips what is huge or cannot be read', async () => {
    const user = project({}).write({ huge: '', private: '', 'volume/data': '', notes: 'n' });
    truncateSync(join(user.path, 'huge'), 100_000_001);
    for (const name of ['private', 'volume']) chmodSync(join(user.path, name), 0);
    const { start } = await startRun(user);
    const readsAll = process.platform === 'win32' || process.getuid?.() === 0;
    assert.deepEqual(start.skipped, readsAll ? ['huge'] : ['huge', 'private']);
    assert.deepEqual(start.carried, readsAll ? ['notes', 'private', 'volume/data'] : ['notes']);
  });

  it('says that it skips a name that is not UTF-8', async function () {
    if (process.platform !== 'linux') this.skip();
    const user = project({});
    writeFileSync(Buffer.from([...Buffer.from(join(user.path, 'caf')), 0xe9]), 'x');
    assert.deepEqual((await startRun(user)).start.skipped, ['caf\uFFFD']);
  });

  for (const files of [{}, { a: 'a' }] as Files[]) {
    it(`is a root commit of ${JSON.stringify(files)} before the first commit`, async () => {
      assert.equal((await check(project().write(files), files)).start.origin, null);
    });
  }

  it('takes a merge in progress as the user sees it', async () => {
    const user = project({ a: '1\n' });
    user.git('checkout', '-b', 'side');
    user.commit({ a: '2\n', b: 'b' });
    user.git('checkout', 'main');
    user.commit({ a: '3\n' });
    assert.throws(() => user.git('merge', 'side'));
    await check(user.write({ a: 'resolved' }), { a: 'resolved', b: 'b' });
  });

  it('has all files of a sparse checkout', async () => {
    const user = project({ 'in/a': 'a', 'out/b': 'b' });
    user.git('sparse-checkout', 'init', '--cone');
    user.git('sparse-checkout', 'set', 'in');
    const { work } = await check(user.write({ 'in/a': 'edited' }), { 'in/a': 'edited', 'out/b': 'b' });
    assert.deepEqual([work.read('out/b'), work.git('status', '--porcelain')], ['b', '']);
  });

  it('is that of the linked worktree that the user is in', async () => {
    const linked = new Folder('linked');
    project({ a: 'a' }).git('worktree', 'add', linked.path);
    linked.commit({ b: 'b' });
    await check(linked.write({ c: 'c' }), { a: 'a', b: 'b', c: 'c' });
  });

  posixOnly("runs none of the user's hooks, signs nothing, and needs no identity", async () => {
    const user = project({ a: 'a\n' });
    user.git('update-index', '--split-index', '--untracked-cache');
    const hook = { script: 'touch "$HOME/hook ran"; exit 1' };
    const hooks = ['pre-commit', 'post-checkout', 'reference-transaction', 'post-index-change', 'monitor'];
    user.write({ ...Object.fromEntries(hooks.map((name) => [`.git/hooks/${name}`, hook])), new: 'new' });
    userConfig(`[user]\nuseConfigOnly = true\n[commit]\ngpgSign = true\n[gpg]\nprogram = false
      [core]\nsplitIndex = true\nuntrackedCache = true\nignoreStat = true\nfsmonitor = .git/hooks/monitor
      [status]\nshowUntrackedFiles = no\nshowStash = true\n[color]\nui = always\n[diff]\nautoRefreshIndex = false`);
    const { step } = await startRun(user);
    const head = await step({ a: 'b' });
    assert.equal(new Folder('').read('hook ran'), null);
    userConfig('');
    assert.deepEqual(user.tree(head), { a: 'b', new: 'new' });
    assert.equal(user.git('log', '-1', '--format=%an %cn', head), 'Loop Loop');
  });

  it('refuses a copy from outside the project', async () => {
    const repository = await Repository.open(project({}).path, 'run');
    for (const pattern of ['../x', 'a/../../x', '/etc/x', '~/.npmrc', 'C:\\x', '.']) {
      await assert.rejects(captureStartingPoint(repository, { holdsSecret, copy: [pattern] }), { kind: 'input' });
    }
  });
});
