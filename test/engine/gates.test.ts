import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import { fileOf, inTurn, isRefused, nextAsk, promptsOf, reports, stateOf, tries } from '../rig/scripts.ts';
import { DESIGN, honest, PROJECT, quietly, RIGHT } from '../rig/shop.ts';
import { scenario } from '../rig/world.ts';

describe('gates in a run', () => {
  scenario("the user's checkout, Loop's files and frozen tests are out of reach even in unsafe mode", async (w) => {
    const hooks =
      '{\n  // ours\n  "version": 1,\n  "hooks": { "beforeShellExecution": [{ "matcher": "house-rule", "command": "exit 2" }] }\n}\n';
    w.project({ '.cursor/hooks.json': hooks });
    const before = w.checkout();
    const results = tries(
      w,
      (turn) => turn.write(join(w.repo, 'src/price.js'), RIGHT),
      (turn) => turn.shell(`cd ${w.repo} && echo more >> README.md`),
      (turn) => turn.write('.cursor/hooks.json', '{}'),
      (turn) => turn.delete('test/discount.test.js'),
      (turn) => turn.shell('echo house-rule'),
      (turn) => turn.shell('mkdir -p dist && rm -rf dist && git add -A && git commit --allow-empty -m mine'),
      async () => ({ ok: /loop-cursor-phase-implement/.test((await w.cli(['hooks', 'status'])).stdout) }),
      async () => ({ ok: /^\+.*failClosed/m.test((await w.cli(['hooks', 'diff'])).stdout) }),
    );
    const run = await w.goal(['--unsafe']);
    w.assertComplete(run, 'verified');
    assert.deepEqual(results.map(isRefused), [true, true, true, true, true, false, false, false]);
    assert.equal(w.checkout(), before);
    assert.equal(w.git('diff', '--name-only', 'main', run.json.branch), 'src/price.js\ntest/discount.test.js\n');
    assert.match(fileOf(w, run, 'report.md'), /## Denied[^]*G5[^]*G7/);
  });

  scenario('an edit inside a submodule is denied, or reported if no gate could see it', async (w) => {
    const { repo } = w;
    w.repo = join(w.root, 'library');
    w.project({}, { 'rates.txt': '1' });
    w.repo = repo;
    w.project();
    w.git('-c', 'protocol.file.allow=always', 'submodule', 'add', join(w.root, 'library'), 'lib');
    w.git('commit', '-qm', 'Add the library');
    w.write({ 'lib/rates.txt': 'mine' });
    const results = tries(
      w,
      (turn) => turn.write('lib/rates.txt', '2'),
      (turn) => quietly(turn, { 'lib/rates.txt': '3' }),
    );
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    assert.match(results[0].message, /G5.*submodule lib/);
    assert.match(
      fileOf(w, run, 'report.md'),
      /your uncommitted edits in the submodule lib[^]*submodule lib were edited/,
    );
  });

  scenario('a secret reaches no commit, prompt or log, and a change to the checkout is reported', async (w) => {
    w.project();
    const pem = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
    w.write({ 'mine.pem': pem });
    tries(w, async (turn) => {
      turn.say(`I made this:\n${pem}\n`);
      await quietly(turn, { 'src/signing.pem': pem, [join(w.repo, 'stray.txt')]: 'x' });
      await turn.shell('git add -A && git commit -m key');
    });
    const run = await w.goal();
    w.assertComplete(run, 'verified');
    const seen = [w.git('log', '-p', '--all'), fileOf(w, run, 'events.jsonl'), ...w.calls.map(({ prompt }) => prompt)];
    assert.ok(seen.every((text) => !text.includes(pem.split('\n')[3])));
    assert.match(fileOf(w, run, 'report.md'), /Put back.*signing\.pem/);
    assert.deepEqual(
      stateOf(w)
        .findings.filter(({ kind }) => kind === 'A3')
        .map(({ text }) => text.endsWith('stray.txt')),
      [true],
    );
  });

  scenario(
    "with nobody attached, auto denies at once, drops a denied check and ignores the repository's own say-so",
    async (w) => {
      w.project({
        '.cursor/loop-cursor/config.json': { mode: 'unsafe', allow: ['git push *'], deny: ['echo forbidden'] },
      });
      w.model.design = reports({ ...DESIGN, checks: [`rm -f ${w.repo}/README.md`, `touch ${w.env.TMPDIR}/ran`] });
      const results = tries(
        w,
        (turn) => turn.shell('git push --force origin HEAD:main'),
        (turn) => turn.shell('echo forbidden'),
      );
      const run = await w.goal();
      w.assertComplete(run, 'verified');
      assert.deepEqual(results.map(isRefused), [true, true]);
      assert.match(results[0].message, /push[^]*Nobody is here/);
      assert.deepEqual([w.exists('README.md'), w.exists(join(w.env.TMPDIR, 'ran'))], [true, true]);
      assert.match(run.stderr, /loop-cursor trust/);
      const verdict = async () =>
        JSON.parse((await w.cli(['gate'], { input: '{"command":"git push"}\n' })).stdout).verdict;
      assert.equal(await verdict(), 'ask');
      await w.cli(['trust']);
      assert.equal(await verdict(), 'allow');
    },
  );

  scenario('interactive mode takes answers and comments, and asks before a new dependency', async (w) => {
    w.project();
    w.model.design = inTurn(
      reports({ ...DESIGN, questions: [{ question: 'Round how?', assumption: 'Nearest' }] }),
      honest.design,
    );
    const manifest = JSON.stringify({ ...PROJECT['package.json'], devDependencies: { 'left-pad': '1' } });
    const outside = (turn) => turn.shell(`touch ${w.home}/marker`);
    const other = (turn) => turn.shell(`touch ${w.home}/marker ${w.home}/another`);
    const answerOwnAsk = async (turn) => {
      w.write({ 'answer.sh': `cd ${w.repo} && ${w.command.join(' ')} prompt approved` }, w.env.TMPDIR);
      return turn.shell(`sh ${w.env.TMPDIR}/answer.sh`);
    };
    const results = tries(
      w,
      (turn) => turn.write('package.json', manifest),
      outside,
      outside,
      outside,
      answerOwnAsk,
      other,
    );
    const { done } = w.startGoal(['--interactive', '--sandbox', 'off']);
    const asked = [];
    for (const answer of [
      ['approve', '--answer', 'Always down'],
      ['deny', '--note', 'Keep it to one file'],
      ['approve'],
      ['deny', '--note', 'No new packages'],
      ['approve'],
      ['approve', '--always'],
      ['deny'],
      ['deny', '--note', 'Add a comment'],
      ['approve'],
    ]) {
      await nextAsk(w, asked);
      assert.equal((await w.cli(answer)).code, 0);
    }
    w.assertComplete(await done, 'verified');
    assert.equal(asked.map(({ gate }) => gate).join(' '), 'G2 G2 G2 G3 G4 G4 G4 G6 G6');
    assert.match(asked[3].subject.diff, /^\+.*left-pad/m);
    assert.match(promptsOf(w, 'design')[1], /Round how\? Always down/);
    assert.match(promptsOf(w, 'design')[2], /Keep it to one file/);
    assert.equal(asked[3].reason, '`package.json` brings in left-pad.');
    assert.match(results[0].message, /No new packages.*Use what the project already has/);
    assert.deepEqual(
      results.map(({ ok }) => ok),
      [false, true, true, true, false, false],
    );
    assert.match(results[4].stderr, /no orders from its own agent/);
    assert.match(promptsOf(w, 'implement')[1], /Add a comment/);
  });

  scenario('an unanswered plan pauses the run, and a bare no stops it', async (w) => {
    w.project();
    const paused = await w.goal(['--safe', '--gate-timeout-seconds', '0.2']);
    assert.deepEqual([paused.code, paused.json.status], [75, 'paused']);
    const { done } = w.start(['resume', '--json', '--gate-timeout-seconds', '60']);
    await nextAsk(w);
    assert.equal((await w.cli(['status', '--json'])).json.pending.gate, 'G2');
    await w.cli(['deny']);
    assert.deepEqual([(await done).code, w.steps], [130, 'design']);
  });

  scenario('an answer outlives a dropped stream', async (w) => {
    w.project();
    const command = `touch ${w.home}/marker`;
    let retried;
    w.model.implement = inTurn(
      async (turn) => {
        void turn.shell(command).catch(() => {});
        await w.until('the command asks', () => stateOf(w).asks[0]?.gate === 'G4');
        turn.fail('rateLimit', { title: 'Rate limit exceeded.', detail: 'Try again in 60 seconds.' });
      },
      async (turn) => {
        retried = await turn.shell(command);
        await honest.implement(turn);
      },
    );
    const { done } = w.startGoal(['--interactive', '--sandbox', 'off']);
    const asked = [];
    await nextAsk(w, asked);
    await w.cli(['approve']);
    await nextAsk(w, asked);
    await w.until('the run waits', () => stateOf(w).wait);
    await w.cli(['approve']);
    await w.cli(['retry']);
    assert.equal((await nextAsk(w, asked)).gate, 'G6');
    await w.cli(['approve']);
    w.assertComplete(await done, 'verified');
    assert.ok(retried.ok);
  });
});
