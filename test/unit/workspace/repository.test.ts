import assert from 'node:assert/strict';
import { chownSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { claimBranch } from '../../../src/workspace/branches.ts';
import { readFiles, replaceFiles } from '../../../src/workspace/contents.ts';
import { listPaths } from '../../../src/workspace/listing.ts';
import { changesBetween, patchBetween } from '../../../src/workspace/diffs.ts';
import { compareFingerprints, takeFingerprint } from '../../../src/workspace/fingerprint.ts';
import { gitVersion, initRepository } from '../../../src/workspace/installation.ts';
import { Repository } from '../../../src/workspace/repository.ts';
import { Folder, lines, posixOnly, project, userConfig, useSandbox } from './project.ts';

describe('a repository', () => {
  useSandbox();

  posixOnly('says what is wrong with git', async () => {
    const bin = new Folder('bin');
    process.env.PATH = bin.path;
    await assert.rejects(gitVersion(), /found none on PATH/);
    bin.write({ git: { script: 'echo git version 2.25.1' } });
    await assert.rejects(gitVersion(), /needs git 2.30.0 or later and found 2.25.1/);
    bin.write({ git: { script: 'echo no developer tools >&2; exit 1' } });
    await assert.rejects(gitVersion(), /does not run \(no developer tools\)/);
    bin.write({ git: { script: 'echo git version 2.45.1.windows.1' } });
    assert.equal(await gitVersion(), '2.45.1');
  });

  it("names the fix for another user's repository", async function () {
    const user = project({ a: 'a' });
    if (process.getuid?.() !== 0 || (await gitVersion()) < '2.36') this.skip();
    chownSync(user.path, 12345, 12345);
    await assert.rejects(Repository.open(user.path, 'run'), { kind: 'input', message: /--add safe.directory '/ });
  });

  it('is made from a folder, whatever GIT_DIR says', async () => {
    process.env.GIT_DIR = join(project({ a: 'a' }, 'other').path, '.git');
    const folder = new Folder('plain').write({ a: 'a' });
    await assert.rejects(Repository.open(folder.path, 'run'), /Git cannot open/);
    await initRepository(folder.path);
    const repository = await Repository.open(folder.path, 'run');
    assert.equal(repository.commonDir, join(folder.path, '.git'));
    assert.equal(await repository.find('HEAD'), null);
  });

  it('gives a full disk its code, and an abort its reason', async function () {
    const { git } = await Repository.open(project({ a: 'a' }).path, 'run');
    await assert.rejects(git.with({ signal: AbortSignal.abort(new Error('Stop')) }).run(['status']), /Stop/);
    if (!existsSync('/dev/full')) this.skip();
    await assert.rejects(git.attempt(['archive', '-o', '/dev/full', 'HEAD']), { code: 'ENOSPC' });
  });

  it('tells tracked paths literally', async () => {
    const repository = await Repository.open(project({ 'a[1]': '', a2: '' }).write({ b: '' }).path, 'run');
    const answers = await Promise.all(['a[1]', 'a[2]', 'b'].map((path) => repository.isTracked(path)));
    assert.deepEqual(answers, [true, false, false]);
  });

  it('gives each run a branch of its own, and the same one again', async () => {
    const user = project({ a: 'a' });
    const head = user.git('rev-parse', 'HEAD');
    const claim = async (runId, title) => claimBranch(await Repository.open(user.path, runId), title, head);
    const claimed = await Promise.all(['a', 'b', 'c'].map((runId) => claim(runId, 'Café: add codes!')));
    assert.deepEqual(
      claimed.toSorted(),
      ['', '-2', '-3'].map((number) => `loop/cafe-add-codes${number}`),
    );
    assert.equal(await claim('b', 'Café: add codes!'), claimed[1]);
    user.git('branch', 'loop/goal/mine');
    assert.equal(await claim('d', '修复'), 'loop/goal-2');
    assert.equal(await claim('e', 'word '.repeat(30)), `loop/word${'-word'.repeat(7)}`);
  });

  it('steps around a branch named loop', async () => {
    const user = project({ a: 'a' });
    user.git('branch', 'loop');
    assert.equal(await claimBranch(await Repository.open(user.path, 'run'), 'x', user.commit()), 'loop-x');
  });

  it('reads files, and only flags those that are binary or large', async () => {
    const texts = { 'é [x].txt': 'é\n\n', empty: '', '-rf': '\uFEFFa\r\n' };
    const user = project({ ...texts, binary: 'a\0b', large: 'x'.repeat(5_000_001), 'folder/a': 'a' });
    const repository = await Repository.open(user.path, 'run');
    const absent = Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`${'long'.repeat(20)}${n}`, null]));
    const expected = { ...absent, ...texts, binary: undefined, large: undefined, folder: null };
    assert.deepEqual(Object.fromEntries(await readFiles(repository, 'HEAD', Object.keys(expected))), expected);
    const paths = ['.', ...Object.keys(texts), 'binary', 'large', 'folder', 'folder/a'];
    assert.deepEqual(await listPaths(repository, 'HEAD'), new Set(paths));
  });

  it("reports differences in one format, whatever the user's settings", async () => {
    const user = project({ a: lines(), gone: 'x\ny\n' });
    const range = { base: user.commit(), head: user.commit({ a: lines(3), gone: null, 'é b': '\0' }) };
    userConfig('[color]\nui = always\n[diff]\nnoprefix = true\nexternal = false\ncontext = 0');
    const repository = await Repository.open(user.path, 'run');
    assert.deepEqual(await changesBetween(repository, range), [
      { path: 'a', status: 'modified', linesAdded: 1, linesDeleted: 1 },
      { path: 'gone', status: 'deleted', linesAdded: 0, linesDeleted: 2 },
      { path: 'é b', status: 'added', linesAdded: 0, linesDeleted: 0 },
    ]);
    const whole = await patchBetween(repository, range, 10_000);
    assert.match(whole.text, /^diff --git a\/a b\/a\n[^]* line 2\n-line 3\n\+line 3 changed\n[^]*b\/é b/);
    assert.ok(whole.isComplete);
    await assert.rejects(patchBetween(repository, { ...range, head: 'nothing' }, 100), /git diff-tree failed/);
  });

  it('cuts a long patch short', async () => {
    const user = project({});
    const range = { base: user.commit(), head: user.commit({ big: 'line\n'.repeat(300_000) }) };
    const { text, isComplete } = await patchBetween(await Repository.open(user.path, 'run'), range, 100);
    assert.deepEqual([text.length, isComplete], [100, false]);
  });

  it('builds a commit with some files replaced', async () => {
    const user = project({ code: 'old', test: 'old', stale: 'old', inline: 'old' });
    const [base, from] = [user.commit(), user.commit({ code: 'new', test: 'new', stale: null, 'data/x': 'new' })];
    const files = [...['test', 'stale', 'data/x'].map((path) => ({ path, from })), { path: 'inline', text: 'mixed' }];
    const { commit } = await replaceFiles(await Repository.open(user.path, 'run'), base, files);
    assert.deepEqual(user.tree(commit), { code: 'old', test: 'new', 'data/x': 'new', inline: 'mixed' });
  });

  it("notices what changes in the user's checkout, and nothing else", async () => {
    const user = project({ a: 'a', b: 'b', c: 'c' }).write({ a: 'dirty', c: 'dirty', notes: 'n' });
    const repository = await Repository.open(user.path, 'run');
    const before = JSON.parse(JSON.stringify(await takeFingerprint(repository)));
    const difference = async () => compareFingerprints(before, await takeFingerprint(repository));
    user.write({ '.cursor/loop-cursor/state.json': '{}', 'node_modules/x': '' });
    assert.deepEqual(await difference(), { headMoved: false, paths: [] });
    user.write({ a: 'dirtier', b: null, c: 'c', 'new/file': '' }).git('commit', '--allow-empty', '-m', 'x');
    assert.deepEqual(await difference(), { headMoved: true, paths: ['a', 'b', 'c', 'new/file'] });
  });
});
