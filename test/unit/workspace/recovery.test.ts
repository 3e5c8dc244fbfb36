import assert from 'node:assert/strict';
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Checkout } from '../../../src/workspace/checkout.ts';
import { removeCheckout } from '../../../src/workspace/disk.ts';
import { Repository } from '../../../src/workspace/repository.ts';
import { changesOf, Folder, holdsSecret, posixOnly, project, startRun, useSandbox } from './project.ts';

/** What may have become of a worktree with a half-done edit, and whether the edit can survive that. */
const DAMAGE = {
  'stale locks': [
    true,
    ({ user, record, branch }) => {
      const own = ['index', 'HEAD', 'loop-index', 'loop-draft'].map((name) => `${record}/${name}`);
      user.write(Object.fromEntries([...own, `.git/refs/heads/${branch}`].map((file) => [`${file}.lock`, ''])));
    },
  ],
  'an emptied index': [true, ({ user, record }) => user.write({ [`${record}/loop-index`]: '' })],
  'a deleted branch': [true, ({ user, branch }) => user.git('update-ref', '-d', `refs/heads/${branch}`)],
  'a pruned record': [true, ({ user, record }) => user.write({ [record]: null })],
  'a half-made record': [true, ({ user, record }) => user.write({ [`${record}/commondir`]: '' })],
  'a deleted folder': [false, () => new Folder('worktrees').write({ run: null })],
  'a half-made folder': [false, () => new Folder('worktrees').write({ 'run.loop-unfinished': '', 'run/a': null })],
} as const;

describe('a checkout after a crash', () => {
  useSandbox();

  for (const [name, [survives, damage]] of Object.entries(DAMAGE)) {
    it(`recovers from ${name}`, async () => {
      const user = project({ a: '1' });
      const { work, step, reopen, branch } = await startRun(user);
      const parent = await step({ a: '2' });
      work.write({ draft: 'half done' });
      damage({ user, branch, record: relative(user.path, work.git('rev-parse', '--absolute-git-dir')) });

      const checkout = reopen();
      assert.equal((await checkout.ensure(parent)).isNew, !survives);
      assert.deepEqual(await changesOf(checkout), survives ? { draft: 'added' } : {});
      work.write({ draft: 'done' });
      await checkout.commit({ parent, paths: ['draft'], message: 'Done', stepId: '2' });
      assert.deepEqual([user.tree(branch), work.git('status', '--porcelain')], [{ a: '2', draft: 'done' }, '']);
      assert.equal(readdirSync(join(user.path, '.git/worktrees')).length, 1);
    });
  }

  it('rebuilds from a branch that is ahead, and keeps the records of other worktrees', async () => {
    const user = project({ a: '1' });
    user.git('worktree', 'add', '../unmounted');
    const { step, reopen, base, branch } = await startRun(user);
    const head = await step({ a: '2' });
    new Folder('').write({ worktrees: null, unmounted: null });
    const checkout = reopen();
    await checkout.ensure(base);
    assert.deepEqual([await changesOf(checkout), user.git('rev-parse', branch)], [{ a: 'modified' }, head]);
    await checkout.remove({ holdsSecret });
    assert.deepEqual(readdirSync(join(user.path, '.git/worktrees')), ['unmounted']);
  });

  it('serves several runs at once', async () => {
    const user = project({ a: '1' });
    const runs = await Promise.all(['w', 'x', 'y', 'z'].map((runId) => startRun(user, { runId })));
    await Promise.all(runs.map(({ step, branch }) => step({ a: branch })));
    for (const { branch } of runs) assert.deepEqual(user.tree(branch), { a: branch });
  });
});

describe('removing a checkout', () => {
  useSandbox();

  posixOnly('pins the work, less secrets, and follows no link', async () => {
    const user = project({ a: '1' }).write({ 'node_modules/x': 'x', '.env': 'e' });
    const before = user.state();
    const { work, step, reopen, branch } = await startRun(user, { copy: ['.env'] });
    await step({ a: '2' });
    work.write({ draft: 'd', key: 'SECRET', node_modules: { link: join(user.path, 'node_modules') }, '.venv/x': '' });
    chmodSync(join(work.path, '.venv'), 0o555);

    const { pinned, withheld } = await reopen().remove({ holdsSecret, deleteBranch: true });
    assert.deepEqual([pinned.map((ref) => user.tree(ref)), withheld], [[{ a: '2' }, { a: '2', draft: 'd' }], ['key']]);
    assert.deepEqual([readdirSync(join(work.path, '..')), user.git('branch', '--list', branch)], [[], '']);
    assert.deepEqual(await reopen().remove({ holdsSecret, deleteBranch: true }), { pinned: [], withheld: [] });
    assert.deepEqual(user.state(), before);
  });

  posixOnly('deletes only the link that has taken its place', async () => {
    const user = project({ a: '1' });
    const before = user.state();
    const { work, reopen } = await startRun(user);
    new Folder('worktrees').write({ run: { link: user.path } });
    await reopen().remove({ holdsSecret });
    assert.deepEqual([existsSync(work.path), user.state()], [false, before]);
  });

  posixOnly('frees the path at once when it is not waited for, and spares what is put there next', async () => {
    const parent = new Folder('checkouts').write({ 'clean/old/a': '1' });
    await removeCheckout(join(parent.path, 'clean'), 0);
    parent.write({ 'clean/new': '2' });
    while (readdirSync(parent.path).length > 1) await sleep(10);
    assert.deepEqual(parent.files(), { 'clean/new': '2' });
  });

  it("is never aimed at the user's own checkout", async () => {
    const user = project({});
    const repository = await Repository.open(user.path, 'run');
    for (const path of [user.path, new Folder('').path]) {
      assert.throws(() => new Checkout(repository, { path }), /holds your own checkout/);
    }
  });

  it('leaves alone a branch that the user has checked out', async () => {
    const user = project({ a: '1' });
    const { work, reopen, branch, base } = await startRun(user);
    user.git('checkout', '--ignore-other-worktrees', branch);
    await assert.rejects(reopen().remove({ holdsSecret, deleteBranch: true }), /is checked out in/);
    await assert.rejects(reopen().ensure(base), /is checked out in/);
    assert.equal(work.read('a'), '1');
  });
});
