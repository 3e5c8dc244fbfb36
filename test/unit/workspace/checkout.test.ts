import assert from 'node:assert/strict';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { programsOnPath } from '../../../src/system/environment.ts';
import { apply } from '../../../src/workspace/apply.ts';
import { findStepCommit } from '../../../src/workspace/branches.ts';
import { Checkout } from '../../../src/workspace/checkout.ts';
import { changesOf, Folder, posixOnly, project, startRun, userConfig, useSandbox } from './project.ts';

const EDITS = {
  'odd names': {
    before: { '*': '1', 'a b': '1' },
    edit: { '*': '2', '-rf': '2', 'new\nline': '2', ':(top)x': '2', '日本/"é"\t\\': '2', 'a b': null },
    changes: {
      '*': 'modified',
      '-rf': 'added',
      'new\nline': 'added',
      ':(top)x': 'added',
      '日本/"é"\t\\': 'added',
      'a b': 'deleted',
    },
  },
  'a file and a folder that swap': {
    before: { file: '1', 'folder/a': '1' },
    edit: { file: null, 'file/a': '2', folder: '2' },
    changes: { file: 'deleted', 'file/a': 'added', folder: 'added', 'folder/a': 'deleted' },
  },
  'links in place of a file and a folder': {
    before: { file: '1', 'folder/a': '1', 'other/a': '1', link: { link: 'file' } },
    edit: { file: { link: 'other/a' }, folder: { link: 'other' }, link: '2' },
    changes: { file: 'modified', folder: 'added', 'folder/a': 'deleted', link: 'modified' },
  },
  'a file that becomes executable': {
    before: { run: '#!/bin/sh\nx\n' },
    edit: { run: { script: 'x' } },
    changes: { run: 'modified' },
  },
};

describe('a checkout', () => {
  useSandbox();

  for (const [name, { before, edit, changes }] of Object.entries(EDITS)) {
    posixOnly(`sees, restores, commits and unwinds ${name}`, async () => {
      const { work, checkout, step, base } = await startRun(project(before));
      const edited = work.write(edit).files();
      assert.deepEqual(await changesOf(checkout), changes);
      await checkout.restore(Object.keys(changes));
      assert.deepEqual([work.files(), await checkout.changes()], [before, []]);
      const head = await step(edit);
      assert.deepEqual([work.git('status', '--porcelain'), await checkout.changes()], ['', []]);
      await checkout.moveTo(base);
      assert.deepEqual(work.files(), before);
      await checkout.moveTo(head);
      assert.deepEqual(work.files(), edited);
    });
  }

  it('counts neither junk nor a touched file as a change', async () => {
    const { work, checkout } = await startRun(project({ a: 'a', 'node_modules/vendored': '1' }));
    const junk = [
      'node_modules/x/y',
      'p/__pycache__/x',
      '.venv/x',
      'src/x.egg-info/y',
      'd/.DS_Store',
      't[1]/CACHEDIR.TAG',
    ];
    junk.push('t[1]/x', 'crate/target/CACHEDIR.TAG', 'crate/target/debug/x', '.cursor/rules/loop-cursor-global.mdc');
    work.write({
      ...Object.fromEntries(junk.map((path) => [path, ''])),
      'crate/lib.rs': '',
      'node_modules/vendored': '2',
    });
    utimesSync(join(work.path, 'a'), 1, 1);
    assert.deepEqual(await changesOf(checkout), { 'crate/lib.rs': 'added', 'node_modules/vendored': 'modified' });
  });

  it('sees an edit of the same size, made in the second of the checkout, once that second is over', async () => {
    const { work, checkout } = await startRun(project({ a: '1', b: '1' }));
    writeFileSync(join(work.path, 'a'), '2');
    await sleep(1050);
    assert.deepEqual([await changesOf(checkout), await changesOf(checkout)], [{ a: 'modified' }, { a: 'modified' }]);
  });

  it('sees through what the agent does with git, and folds it into one commit', async () => {
    const user = project({ a: '1', b: '1', c: '1' });
    const { repository, work, checkout, step, base, branch } = await startRun(user);
    work.commit({ a: '2' });
    work.git('checkout', '-b', 'mine');
    work.git('update-index', '--assume-unchanged', 'b');
    work.git('update-index', '--skip-worktree', 'c');
    work.write({ b: '2', c: '2', '.git': null });
    assert.deepEqual(await changesOf(checkout), { a: 'modified', b: 'modified', c: 'modified' });
    const head = await step();
    assert.equal(work.git('log', '-1', '--format=%P %an %B'), `${base} Dev Step 1\n\nLoop-Step: s1\n`);
    assert.deepEqual([work.git('branch', '--show-current'), work.git('ls-files', '-v')], [branch, 'H a\nH b\nH c']);

    const find = async (parent, stepId) => (await findStepCommit(repository, { branch, parent, stepId }))?.commit;
    assert.deepEqual(
      [await find(base, 's1'), await find(base, 's'), await find(head, 's1')],
      [head, undefined, undefined],
    );
    work.commit();
    work.git('checkout', '--detach');
    assert.equal(await step(), head, 'nothing changed, so there is no commit');
    assert.deepEqual([user.git('rev-parse', branch), work.git('branch', '--show-current')], [head, branch]);
  });

  it('commits the files of nested repositories as files', async () => {
    const user = project({ '.gitignore': '*.log' });
    const { work, step } = await startRun(user);
    project({ a: 'a', 'x.log': '' }, 'worktrees/run/app');
    project(undefined, 'worktrees/run/app/inner').write({ b: 'b', 'node_modules/x': '' });
    project(undefined, 'worktrees/run/empty');
    assert.deepEqual(user.tree(await step()), { '.gitignore': '*.log', 'app/a': 'a', 'app/inner/b': 'b' });
    assert.equal(user.tree(await step({ 'app/c': 'c' }))['app/c'], 'c');
    assert.doesNotMatch(work.git('ls-files', '--stage'), /^160000/m);
  });

  it('commits and pins only the paths that it is given', async () => {
    const user = project({ a: '1', b: '1' });
    const { work, checkout, base } = await startRun(user);
    work.write({ a: '2', b: '2', c: '2' });
    assert.deepEqual(await checkout.compare(['a', 'c']), [
      { path: 'a', before: '1', after: '2' },
      { path: 'c', before: null, after: '2' },
    ]);
    assert.deepEqual(user.tree(await checkout.pin('put-back', ['c'])), { a: '1', b: '1', c: '2' });
    const { commit } = await checkout.commit({ parent: base, paths: ['a'], message: 'a\0', stepId: '1' });
    assert.deepEqual(user.tree(commit), { a: '2', b: '1' });
    assert.deepEqual(await changesOf(checkout), { b: 'modified', c: 'added' });
  });

  it('keeps line endings as the repository has them', async () => {
    const user = project({ lf: '1\n', 'run.bat': '1\r\n' });
    user.write({ '.gitattributes': '*.bat text' }).git('add', '.gitattributes');
    user.git('commit', '-m', 'Attributes that run.bat does not follow');
    userConfig('[core]\nautocrlf = true\nsafecrlf = true');
    const { repository, work, checkout, step } = await startRun(user);
    utimesSync(join(work.path, 'run.bat'), 1, 1);
    assert.deepEqual([work.read('lf'), await checkout.changes()], ['1\r\n', []]);
    work.write({ lf: '1\r\n2\r\n' });
    assert.deepEqual(await checkout.compare(['lf']), [{ path: 'lf', before: '1\n', after: '1\n2\n' }]);
    assert.equal(await repository.git.run(['show', `${await step({ mixed: '1\r\n2\n' })}:lf`]), '1\n2');
  });

  posixOnly('restores through no link', async () => {
    const outside = new Folder('outside').write({ a: 'precious' });
    const { work, checkout } = await startRun(project({ 'folder/a': '1', b: '1' }));
    work.write({ folder: { link: outside.path }, b: { link: join(outside.path, 'a') } });
    await checkout.restore(['folder/a', 'b']);
    assert.deepEqual([outside.files(), work.files()], [{ a: 'precious' }, { 'folder/a': '1', b: '1' }]);
  });

  it('moves with its ignored files, or without', async () => {
    const committed = { '.gitignore': 'dist', a: '1' };
    const { repository, base } = await startRun(project(committed).write({ '.env': 'e' }), { copy: ['.env'] });
    const clean = new Folder('clean');
    const checkout = new Checkout(repository, { path: clean.path, copy: ['.env'] });
    await checkout.ensure(base);
    const kept = { 'dist/x': '', 'node_modules/x': '', '.env': 'edited' };
    clean.write({ ...kept, a: '2', 'new/.gitignore': 'hidden', 'new/hidden': '' });
    await checkout.moveTo(base);
    assert.deepEqual(clean.files(), { ...committed, ...kept });
    project({}, 'clean/nested');
    await checkout.resetTo(base);
    assert.deepEqual(clean.files(), { ...committed, '.env': 'e' });
    assert.deepEqual(readdirSync(clean.path).sort(), ['.env', '.git', '.gitignore', 'a']);
    assert.deepEqual([clean.git('branch', '--show-current'), clean.git('rev-parse', 'HEAD')], ['', base]);
  });

  posixOnly('copies what is named, from inside the project, into no commit', async () => {
    const outside = new Folder('outside').write({ key: 'k' });
    const user = project({ '.gitignore': 'certs' });
    user.write({
      'certs/a': 'a',
      'certs/b': { link: 'a' },
      'certs/out': { link: outside.path },
      'app/.env.local': 'l',
    });
    user.write({ '.env': { link: '.gitignore' }, '.env.out': { link: '../outside/key' }, 'node_modules/.env': '' });
    const { work, readiness, reopen, base } = await startRun(user, { copy: ['./certs/', '**/.env*', 'absent'] });
    const copies = { 'certs/a': 'a', 'certs/b': { link: 'a' }, 'app/.env.local': 'l', '.env': 'certs' };
    assert.deepEqual(work.files(), { '.gitignore': 'certs', ...copies });
    assert.deepEqual(readiness.missing.toSorted(), ['.env.out', 'certs/out']);
    user.write({ '.env': null });
    work.write({ '.env.example': '' });
    const resumed = reopen();
    await resumed.ensure(base);
    assert.deepEqual(await changesOf(resumed), { '.env.example': 'added' });
  });

  it('keeps large files in LFS, from checkout to apply', async function () {
    if (programsOnPath('git-lfs').length === 0) this.skip();
    const user = project();
    user.git('lfs', 'install');
    user.commit({ '.gitattributes': '*.bin filter=lfs -text', 'a.bin': 'one' });
    const before = user.state();
    const { repository, work, step, base } = await startRun(user);
    assert.equal(work.read('a.bin'), 'one');
    const head = await step({ 'a.bin': 'two' });
    assert.match(user.git('show', `${head}:a.bin`), /^oid sha256:/m);
    assert.deepEqual(user.state(), before);
    await apply(repository, { base, head });
    assert.equal(user.read('a.bin'), 'two');
  });

  it("checks out submodules from the user's copy, and tells which it cannot have", async () => {
    const add = (parent, child, path) => {
      parent.git('-c', 'protocol.file.allow=always', 'submodule', 'add', child.path, path);
      parent.commit();
    };
    const [inner, library, user] = [project({ i: 'i' }, 'inner'), project({ l: '1' }, 'library'), project({})];
    add(library, inner, 'inner');
    add(user, library, 'lib s');
    add(user, inner, 'lost');
    user.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive');
    user.git('submodule', 'deinit', 'lost');
    new Folder('project/lib s').commit({ l: 'never pushed' });
    new Folder('').write({ inner: null, library: null });
    const before = user.state();

    const { work, checkout, readiness, base } = await startRun(user);
    assert.deepEqual(
      [work.read('lib s/l'), work.read('lib s/inner/i'), readiness.missing],
      ['never pushed', 'i', ['lost']],
    );
    assert.deepEqual(await checkout.changes(), []);
    new Folder('worktrees/run/lib s').git('checkout', 'HEAD~');
    assert.deepEqual(await changesOf(checkout), { 'lib s': 'modified' });
    await checkout.restore(['lib s']);
    assert.deepEqual(await checkout.changes(), []);
    work.write({ 'lib s/l': 'edited', 'lib s/built': '' });
    await checkout.resetTo(base);
    assert.deepEqual([work.read('lib s/l'), work.read('lib s/built')], ['never pushed', null]);
    assert.deepEqual(user.state(), before);
  });
});
