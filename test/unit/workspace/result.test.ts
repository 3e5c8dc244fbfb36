import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { apply } from '../../../src/workspace/apply.ts';
import { merge } from '../../../src/workspace/merge.ts';
import { update } from '../../../src/workspace/replay.ts';
import { type Files, lines, posixOnly, project, startRun, useSandbox } from './project.ts';

/** Finishes a run that makes one commit for each set of files. */
async function finish(user, ...steps) {
  const run = await startRun(user);
  const commits: string[] = [];
  for (const files of steps) commits.push(await run.step(files));
  const range = { base: run.base, head: commits.at(-1) as string };
  return {
    ...run,
    commits,
    apply: () => apply(run.repository, range),
    merge: (delivered?) => merge(run.repository, { ...range, delivered, message: 'Take the result' }),
    update: (onto, also?, changes = {}) => update(run.repository, { ...range, onto, also, ...changes }),
  };
}

function assertOutcome<T extends { outcome: string }, K extends T['outcome']>(result: T, outcome: K) {
  assert.equal(result.outcome, outcome);
  return result as Extract<T, { outcome: K }>;
}

describe('apply', () => {
  useSandbox();

  it('gives the verified tree, with carried work once, and is harmless twice', async () => {
    const user = project({ a: lines(), gone: '' }).write({ a: lines(0), notes: 'n\n' });
    user.git('add', 'a');
    const run = await finish(user, { a: lines(0, 1), notes: 'n\nmore\n', gone: null, 'new/file': '' });
    const before = user.state();
    assert.deepEqual(await run.apply(), {
      outcome: 'taken',
      paths: ['a', 'gone', 'new/file', 'notes'],
      differences: [],
    });
    assert.deepEqual(await run.apply(), { outcome: 'taken', paths: [], differences: [] });
    assert.deepEqual(user.state(), { ...before, files: run.work.files() });
  });

  it("merges with the user's later work, follows a rename, and stores none of it", async () => {
    const user = project({ a: lines(), old: lines(5), hidden: lines(6) });
    const run = await finish(user, { a: lines(0), old: lines(0, 5), hidden: lines(0, 6) });
    user.commit({ old: null, renamed: lines(5) });
    user.git('update-index', '--assume-unchanged', 'hidden');
    user.write({ a: lines(11), key: 'SECRET', hidden: lines(6, 11) });
    assert.deepEqual(assertOutcome(await run.apply(), 'taken').differences, ['a', 'hidden', 'key', 'old', 'renamed']);
    assert.deepEqual(user.files(), { a: lines(0, 11), renamed: lines(0, 5), hidden: lines(0, 6, 11), key: 'SECRET' });
    assert.doesNotMatch(user.git('cat-file', '--batch-all-objects', '--batch'), /SECRET|line 11 changed/);
  });

  posixOnly('swaps files, folders and links, in a repository with no commit', async () => {
    const user = project().write({ file: '1', 'folder/a': '1', link: '1' });
    const run = await finish(user, { file: null, 'file/a': '2', folder: '2', link: { link: 'folder' } });
    await run.apply();
    assert.deepEqual(user.files(), run.work.files());
  });

  const CONFLICTS: Record<string, [theirs: Files, mine: Files, paths: string[]]> = {
    'the same line': [{ a: 'theirs' }, { a: 'mine' }, ['a']],
    'a deleted file': [{ a: 'theirs' }, { a: null }, ['a']],
    'an ignored file': [{ x: 'theirs' }, { x: 'mine', '.gitignore': 'x' }, ['x']],
    'an ignored file where a folder goes': [{ 'x/y': '' }, { x: 'mine', '.gitignore': 'x' }, ['x']],
    'an ignored folder where a file goes': [{ x: '' }, { 'x/y': 'mine', '.gitignore': 'x' }, ['x/y']],
    'a folder where a file goes': [{ x: 'theirs' }, { 'x/y': 'mine' }, ['x']],
  };
  for (const [name, [theirs, mine, paths]] of Object.entries(CONFLICTS)) {
    it(`changes nothing on a conflict over ${name}`, async () => {
      const user = project({ a: '1' });
      const run = await finish(user, { ...theirs, harmless: 'h' });
      const before = user.write(mine).state();
      assert.deepEqual([await run.apply(), user.state()], [{ outcome: 'conflict', paths }, before]);
    });
  }

  posixOnly('takes back what it wrote if a file cannot be written', async function () {
    if (process.getuid?.() === 0) this.skip();
    const user = project({ a: '1', gone: '1', 'locked/a': '1' });
    const run = await finish(user, { a: '2', added: '2', gone: null, 'locked/a': '2' });
    chmodSync(join(user.path, 'locked'), 0o555);
    const before = user.state();
    await assert.rejects(run.apply(), { code: 'EACCES' });
    assert.deepEqual(user.state(), before);
  });
});

describe('merge', () => {
  useSandbox();

  it('fast-forwards to the verified commit, once', async () => {
    const user = project({ a: '1' });
    const run = await finish(user, { a: '2' });
    assert.deepEqual(await run.merge(), { outcome: 'taken', paths: ['a'], differences: [] });
    assert.deepEqual(await run.merge(), { outcome: 'taken', paths: [], differences: [] });
    assert.equal(user.git('rev-parse', 'main'), run.commits[0]);
  });

  it("follows the user's configuration, and never commits their carried work", async () => {
    const user = project({ a: '1', b: '1' }).write({ b: 'mine', notes: 'mine' });
    user.git('config', 'merge.ff', 'false');
    const run = await finish(user, { a: '2' }, { c: '2' });
    assert.deepEqual(await run.merge(), { outcome: 'taken', paths: ['a', 'c'], differences: ['b', 'notes'] });
    assert.deepEqual(assertOutcome(await run.merge(), 'taken').paths, []);
    assert.equal(user.git('log', '--topo-order', '--format=%s'), 'Take the result\nStep 2\nStep 1\nWork');
    assert.deepEqual(user.tree('HEAD'), { a: '2', b: '1', c: '2' });
    assert.equal(user.git('status', '--porcelain'), ' M b\n?? notes');
  });

  it('brings nothing of the branch that the run started on to another', async () => {
    const user = project({ a: '1' });
    user.git('checkout', '-b', 'feature');
    user.commit({ feature: '' });
    const run = await finish(user, { a: '2' });
    user.git('checkout', 'main');
    await run.merge();
    assert.deepEqual(user.files(), { a: '2' });
  });

  it('makes the first commits of an empty repository', async () => {
    const user = project();
    const run = await finish(user, { a: '1' });
    assert.deepEqual(await run.merge(), { outcome: 'taken', paths: ['a'], differences: [] });
    assert.deepEqual([user.git('log', '--format=%s'), user.files()], ['Step 1', { a: '1' }]);
  });

  for (const [name, committed] of Object.entries({ has: { a: '2', b: '2' }, lacks: { c: 'mine' } })) {
    it(`brings the whole result to a user who ${name} the part that was delivered`, async () => {
      const user = project({ a: '1', b: '1' });
      const run = await finish(user, { a: '2', b: '2' }, { a: '3' });
      const onto = user.commit(committed);
      const whole = { ...committed, a: '3', b: '2' };
      const { head } = assertOutcome(await run.update(onto, undefined, { delivered: run.commits[0] }), 'updated');
      assertOutcome(await run.merge(run.commits[0]), 'taken');
      assert.deepEqual([user.tree(head.commit), user.tree('HEAD')], [whole, whole]);
    });
  }

  const OBSTACLES = {
    'a conflict': [(user) => user.commit({ a: 'mine' }), /"conflict","paths":\["a"\]/],
    'uncommitted work in the way': [(user) => user.write({ a: 'mine' }), /uncommitted a\./],
    'an ignored file in the way': [
      (user) => user.write({ '.git/info/exclude': 'new', new: 'mine' }),
      /uncommitted new/,
    ],
    'staged work': [(user) => user.write({ b: 'staged' }).git('add', 'b'), /refused/],
    'a hook': [(user) => user.write({ '.git/hooks/commit-msg': { script: 'echo Not so >&2; exit 1' } }), /Not so/],
    'a signer': [(user) => user.git('config', 'commit.gpgSign', 'true'), /sign/],
    'merge.ff=only': [(user) => user.git('config', 'merge.ff', 'only'), /fast-forward/],
    'another merge': [(user) => user.write({ '.git/MERGE_HEAD': user.git('rev-parse', 'HEAD~') }), /under way/],
  } as const;
  for (const [name, [arrange, expected]] of Object.entries(OBSTACLES)) {
    it(`leaves everything as it was for ${name}`, async () => {
      const user = project({ a: '1', b: '1', c: '1' });
      user.git('config', 'gpg.program', 'false');
      const run = await finish(user, { a: '2', new: '2' });
      user.commit({ later: '' });
      arrange(user);
      const seen = () => [user.files(), user.git('status', '--porcelain=v2', '--branch'), user.read('.git/MERGE_HEAD')];
      user.write({ c: 'unstaged' });
      const before = seen();
      assert.match(JSON.stringify(await run.merge()), expected);
      assert.deepEqual(seen(), before);
    });
  }
});

describe('update', () => {
  useSandbox();

  it('replays each commit, and the red one, and pins the old', async () => {
    const user = project({ a: lines() }).write({ notes: 'carried' });
    const run = await finish(user, { test: 't' }, { a: lines(0) });
    const onto = user.commit({ a: lines(11) });
    const { base, head, also } = assertOutcome(await run.update(onto, run.commits[0]), 'updated');
    assert.equal(base.commit, onto);
    assert.equal(user.git('log', '--format=%B', '-z', `${onto}..${head.commit}`).match(/Loop-Step: s\d/g)?.length, 2);
    assert.ok(also);
    assert.deepEqual(user.tree(also.commit), { a: lines(11).trim(), notes: 'carried', test: 't' });
    await run.checkout.moveTo(head.commit);
    assert.deepEqual(run.work.files(), { a: lines(0, 11), notes: 'carried', test: 't' });
    assert.match(user.git('for-each-ref', `--points-at=${run.commits[1]}`), /refs\/loop\/run\/before-update/);
  });

  it('takes a conflict as the user resolved it in the worktree', async () => {
    const user = project({ a: '1', b: '1' });
    const run = await finish(user, { test: 't' }, { a: '2' });
    user.commit({ a: 'mine', b: 'mine' });
    run.work.git('merge', '--no-commit', '--strategy-option=ours', 'main');
    const resolved = run.work.commit({ a: 'both' });
    const onto = user.commit({ later: '' });
    const { head } = assertOutcome(await run.update(onto, undefined, { head: resolved }), 'updated');
    assert.deepEqual(user.tree(head.commit), { a: 'both', b: 'mine', later: '', test: 't' });
    assert.equal(user.git('log', '--format=%H', `${onto}..${head.commit}`, '--', 'b'), '');
  });

  it('reports a conflict only if the end result has one', async () => {
    const user = project({ a: '1', b: '1' });
    const run = await finish(user, { a: 'tried' }, { a: '1', b: '2' });
    const { head, also } = assertOutcome(await run.update(user.commit({ a: 'mine' }), run.commits[0]), 'updated');
    assert.deepEqual([user.tree(head.commit), also], [{ a: 'mine', b: '2' }, null]);
    const onto = user.commit({ b: 'mine' });
    const before = [user.state(), user.git('for-each-ref')];
    assert.deepEqual(await run.update(onto), { outcome: 'conflict', paths: ['b'] });
    assert.deepEqual([user.state(), user.git('for-each-ref')], before);
  });
});
