import assert from 'node:assert/strict';
import { cpSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { inTurn, prices, promptsOf } from '../rig/scripts.ts';
import { ORIGINAL, RIGHT, testFile, WRONG, writes } from '../rig/shop.ts';
import { commandScenario } from '../rig/scripted-executable.ts';

// Little of this depends on the agent, and a command-line one takes half the time.
describe('the result', () => {
  commandScenario('is applied over uncommitted work, continued with feedback, and applied again', async (w) => {
    w.project();
    w.write({ 'README.md': '# Staged\n', 'notes.txt': 'untracked\n' });
    w.git('add', 'README.md');
    const commented = RIGHT.replace('0.9)', '0.9 /* SAVE10 */)');
    w.model.implement = inTurn(prices(RIGHT), prices(commented));
    w.assertComplete(await w.goal(), 'verified');
    assert.deepEqual(
      (await w.cli(['diff', '--json'])).json.files.map(({ path }) => path),
      ['src/price.js', 'test/discount.test.js'],
    );
    assert.match((await w.cli(['apply'])).stdout, /2 files.*very tree/);

    w.assertComplete(await w.cli(['continue', 'Explain the 0.9', '--json']), 'verified');
    assert.match(promptsOf(w, 'implement')[1], /Explain the 0\.9/);
    assert.equal((await w.cli(['apply'])).code, 0);
    assert.deepEqual(
      ['src/price.js', 'README.md', 'notes.txt'].map((path) => w.read(path)),
      [commented, '# Staged\n', 'untracked\n'],
    );
    assert.equal(w.git('diff', '--cached', '--name-only'), 'README.md\n');

    w.git('checkout', 'src/price.js');
    w.model.implement = writes({ 'src/codes.js': '' });
    await w.cli(['continue', 'Add a file for codes']);
    await w.cli(['apply']);
    assert.equal(w.read('src/price.js'), commented, 'what the user took back comes again');
  });

  commandScenario('reports a conflict and loses nothing; is updated onto a main that moved, and merged', async (w) => {
    w.project();
    const { json } = await w.goal();
    w.write({ 'src/price.js': WRONG });
    const before = w.checkout();
    for (const command of ['apply', 'update']) {
      const { code, stderr } = await w.cli([command]);
      assert.deepEqual([code, /conflict.*src\/price\.js/.test(stderr), w.checkout()], [1, true, before]);
    }

    w.write({
      'src/price.js': ORIGINAL,
      'test/empty.test.js': testFile('is free when empty', 'assert.equal(total([]), 0)'),
    });
    w.git('add', '-A');
    w.git('commit', '-qm', 'Move on');
    const updated = await w.cli(['update', '--json']);
    w.assertComplete(updated, 'verified');
    assert.equal(w.calls.length, 4);
    assert.match(updated.stderr, /on a clean checkout: passed/);
    assert.match((await w.cli(['merge'])).stdout, /very tree/);
    assert.equal(w.git('rev-parse', 'HEAD'), w.git('rev-parse', json.branch));
  });

  commandScenario('is unwound with its state, and the unwinding is undone', async (w) => {
    w.project();
    const { json } = await w.goal();
    w.write({ [`.cursor/loop-cursor/runs/${json.runId}/savepoints/0.json`]: '{"cut sh' });
    const { savepoints } = (await w.cli(['savepoints', '--json'])).json;
    const unwound = await w.cli([
      'unwind',
      '--json',
      '--to',
      `${savepoints.find(({ label }) => label === 'before implementing').id}`,
    ]);
    assert.deepEqual(
      [unwound.json.status, w.git('show', `${json.branch}:src/price.js`), w.read(join(json.worktree, 'src/price.js'))],
      ['paused', ORIGINAL, ORIGINAL],
    );
    const redone = await w.cli(['unwind', '--json', '--to', /--to (\d+)/.exec(unwound.json.message)[1]]);
    assert.deepEqual([redone.json.verdict, w.git('show', `${json.branch}:src/price.js`)], ['verified', RIGHT]);

    await w.cli(['unwind', '--to', `${savepoints.at(-1).id}`]);
    w.assertComplete(await w.cli(['resume', '--json']), 'verified');
    assert.equal(w.steps, 'design tests implement review review');
  });

  commandScenario("takes in the user's own fix to a blocked run, and is discarded with its work pinned", async (w) => {
    w.project();
    w.model.implement = prices(WRONG);
    const { json } = await w.goal(['--max-cycles', '1']);
    w.write({ 'src/price.js': `// crsr_${'4f9a'.repeat(16)}\n${RIGHT}` }, json.worktree);
    assert.match((await w.cli(['resume'])).stdout, /src\/price\.js.*holds a secret/);
    assert.match(w.read(join(json.worktree, 'src/price.js')), /crsr_/);
    w.write({ 'src/price.js': RIGHT }, json.worktree);
    w.assertComplete(await w.cli(['resume', '--json']), 'verified');
    assert.equal(w.steps, 'design tests implement review');

    w.write({ 'idea.txt': 'loose work\n' }, json.worktree);
    assert.equal((await w.cli(['discard'])).code, 0);
    assert.deepEqual([existsSync(json.worktree), w.git('branch', '--list', 'loop/*')], [false, '']);
    assert.match(w.git('log', '-p', '--all'), /loose work[^]*SAVE10/);
    assert.match((await w.cli(['apply'])).stderr, /discarded/);
  });

  commandScenario('follows a repository that has moved, and is safe from a copy of it', async (w) => {
    w.project();
    const { json } = await w.goal(['--max-calls', '1']);
    const copy = join(w.root, 'copy');
    cpSync(w.repo, copy, { recursive: true });
    assert.match((await w.cli(['discard'], { cwd: copy })).stderr, /yours is a copy/);
    assert.ok(existsSync(json.worktree));

    rmSync(w.repo, { recursive: true });
    assert.equal((await w.cli(['discard'], { cwd: copy })).code, 0);
    assert.ok(!existsSync(json.worktree));
  });

  commandScenario('loses its worktree with age, but never its branch', async (w) => {
    w.project();
    const { json } = await w.goal(['--max-calls', '2']);
    utimesSync(join(w.repo, `.cursor/loop-cursor/runs/${json.runId}/state.json`), 1, 1);
    await w.goal(['--plan-only']);
    assert.ok(!existsSync(json.worktree));
    w.assertComplete(await w.cli(['resume', json.runId, '--max-calls', '9', '--json']), 'verified');

    w.write({ 'idea.txt': 'loose work\n' }, json.worktree);
    rmSync(join(w.repo, '.cursor/loop-cursor/runs'), { recursive: true });
    utimesSync(join(json.worktree, '../..'), 1, 1);
    await w.goal(['--plan-only']);
    assert.ok(!existsSync(json.worktree), 'also when its state was cleaned away');
    assert.match(w.git('log', '-p', '--all'), /loose work/);
  });
});
