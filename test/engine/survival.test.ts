import assert from 'node:assert/strict';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '../rig/process-group.ts';
import { fileOf, hangs, inTurn, promptsOf, stateOf } from '../rig/scripts.ts';
import { honest, RIGHT, report } from '../rig/shop.ts';
import { scenario } from '../rig/world.ts';

const OUT_OF_USAGE = {
  title: 'Increase limits',
  detail: "You're out of usage. Switch to Auto, or ask your admin to increase your limit to continue.",
};

describe('a night alone', () => {
  scenario(
    'a killed run resumes with its half-done work, from a damaged state, and its lock is respected until then',
    async (w) => {
      w.project();
      let working;
      let draft;
      w.model.implement = inTurn(
        async (turn) => {
          await turn.write('src/codes.js', 'export const codes = [];\n');
          await turn.shell(`sleep 300 > /dev/null 2>&1 & echo $! > ${w.env.TMPDIR}/pid`);
          working = turn;
          await hangs(turn);
        },
        async (turn) => {
          draft = await turn.read('src/codes.js');
          await honest.implement(turn);
        },
      );
      const { child } = w.startGoal();
      await w.until('the implementer is at work', () => working);
      w.git('clean', '-fdxq');
      working.usage({ inputTokens: 1, outputTokens: 1 });
      await w.until('the owner has saved its state again', () => w.exists('.cursor/loop-cursor/state.json'));
      assert.match((await w.cli(['resume'])).stderr, /in use/);
      assert.equal(w.git('status', '--porcelain'), '');
      child.kill('SIGKILL');
      await w.until('the SDK process ends with its owner', () => working.signal.aborted);
      await w.until('and so does what it started', () => !isAlive(Number(w.read(join(w.env.TMPDIR, 'pid')))));

      const state = `.cursor/loop-cursor/runs/${stateOf(w).runId}/state.json`;
      w.write({ [state]: '{"version": 1, "ru' });
      assert.equal((await w.cli(['status', '--json'])).json.status, 'paused');
      const damaged = '20200101-000000-00000';
      w.write({ [`.cursor/loop-cursor/runs/${damaged}/state.json`]: '' });
      w.write({ [damaged]: '' }, join(stateOf(w).worktree, '../../..'));
      assert.match((await w.cli(['list'])).stderr, /Cannot read 20200101/);
      assert.match((await w.cli(['reset'])).stdout, /Cleared/);
      const run = await w.cli(['--state-file', state, '--json']);
      w.assertComplete(run, 'verified');
      assert.deepEqual([w.steps, run.json.calls, draft.ok], ['design tests implement implement review', 5, true]);
    },
  );

  scenario('a stopped run keeps its work, even when the worktree is deleted', async (w) => {
    w.project();
    let isWritten = false;
    w.model.implement = inTurn(
      async (turn) => {
        isWritten = (await turn.write('src/price.js', RIGHT)).ok;
        await hangs(turn);
      },
      (turn) => report(turn),
    );
    const { child, done } = w.startGoal();
    await w.until('the implementer is at work', () => isWritten);
    if (process.platform === 'win32') await w.cli(['stop']);
    else child.kill('SIGINT');
    const stopped = await done;
    assert.deepEqual([stopped.code, stopped.json.status], [130, 'stopped']);
    rmSync(stopped.json.worktree, { recursive: true });
    await w.cli(['prompt', `Mind negative prices, and ${w.key}`]);
    assert.ok(!JSON.stringify(stateOf(w)).includes(w.key));
    w.assertComplete(await w.cli(['resume', '--json']), 'verified');
    assert.match(promptsOf(w, 'implement')[1], /negative prices[^]*cut short/);
  });

  scenario('Ctrl+C before a run has begun still answers a script', async (w) => {
    if (process.platform === 'win32') return;
    w.project();
    const [node, asked] = [join(w.root, 'slow-node'), join(w.root, 'asked')];
    w.write({ 'slow-node': `#!/bin/sh\ntouch ${asked}\nsleep 2\n` }, w.root);
    chmodSync(node, 0o755);
    const { child, done } = w.startGoal(['--node-path', node]);
    await w.until('Loop is starting', () => w.exists(asked));
    child.kill('SIGINT');
    const { code, json } = await done;
    assert.deepEqual([code, json], [130, { error: 'Stopped before the work began.' }]);
  });

  scenario('doctor finds a missing agent and a missing program without the network', async (w) => {
    w.project();
    const flags = ['--agent', 'command', '--setup', 'cd src', '--verify', 'no-such-runner --all'];
    const { code, json } = await w.cli(['doctor', '--offline', '--json', ...flags]);
    const faults = json.checks.filter(({ status }) => status !== 'ok').map(({ status, name }) => `${status} ${name}`);
    assert.deepEqual([code, faults], [1, ['failed agent', 'warning checks']]);
  });

  scenario('limits and silence are waited out at no cycle, and talk of limits is only talk', async (w) => {
    w.project();
    w.model.implement = inTurn(
      (turn) => turn.fail('rateLimit', { title: 'Rate limit exceeded.', detail: 'Try again in 1 second.' }),
      hangs,
      async (turn) => {
        await turn.write('src/price.js', RIGHT);
        report(turn, { summary: 'It shows "You\'ve hit your usage limit" on a 429.' });
      },
    );
    w.assertComplete(await w.goal(['--max-cycles', '1', '--stall-timeout-seconds', '4']), 'verified');
    assert.equal(w.count('implement'), 3);
  });

  scenario('exhausted usage is not hammered: it pauses at --max-wait, and retries on request', async (w) => {
    w.project();
    const refuse = (turn) => turn.fail('usageExhausted', OUT_OF_USAGE);
    w.model.design = inTurn(refuse, refuse, honest.design);
    const paused = await w.goal(['--max-wait', '1']);
    assert.deepEqual([paused.code, paused.json.status, w.steps], [4, 'paused', 'design']);
    assert.match(paused.json.reason, /Out of usage/);
    const { done } = w.start(['resume', '--json', '--max-wait', '600']);
    await w.until('the run waits', () => stateOf(w).status === 'waiting');
    await w.cli(['retry']);
    w.assertComplete(await done, 'verified');
  });

  scenario('a key that is refused in mid-run stops it at once', async (w) => {
    w.project();
    w.model.tests = (turn) => turn.fail('auth');
    assert.deepEqual([(await w.goal()).code, w.steps], [3, 'design tests']);
  });

  scenario('budgets hold across restarts, and can be raised', async (w) => {
    w.project();
    w.model.tests = (turn) => {
      turn.usage({ inputTokens: 10, outputTokens: 10, chargedCents: 60 });
      return honest.tests(turn);
    };
    const reasons = [(await w.goal(['--max-calls', '1'])).json.reason];
    for (const flags of [
      [],
      ['--max-calls', '9', '--max-dollars', '0.5'],
      ['--max-dollars', '5', '--max-tokens', '2000'],
      ['--max-tokens', '99999', '--max-hours', '0.00001'],
    ]) {
      reasons.push((await w.cli(['resume', '--json', ...flags])).json.reason);
    }
    assert.deepEqual(
      reasons.map((reason) => /--max-(\w+)/.exec(reason)[1]),
      ['calls', 'calls', 'dollars', 'tokens', 'hours'],
    );
    assert.equal(w.steps, 'design tests');
    const run = await w.cli(['resume', '--json', '--max-hours', '1']);
    w.assertComplete(run, 'verified');
    assert.match(fileOf(w, run, 'report.md'), /4 calls[^]*4,420.*\$0\.60/);
  });

  scenario('guidance steers the call, wind-down pauses after the step, and the background finishes it', async (w) => {
    w.project();
    let steered;
    w.model.tests = async (turn) => {
      await w.cli(['prompt', 'Also mind negative prices']);
      await w.cli(['wind-down']);
      steered = await w.until('the call is steered', () => turn.takeSteering().join());
      await honest.tests(turn);
    };
    const paused = await w.goal();
    assert.deepEqual([paused.code, w.steps, steered], [75, 'design tests', 'Also mind negative prices']);
    assert.match(fileOf(w, paused, 'report.md'), /goes on at: prove/);
    assert.equal((await w.cli(['background'])).code, 0);
    w.assertComplete(await w.cli(['watch', '--json']), 'verified');
    assert.match(promptsOf(w, 'implement')[0], /negative prices/);
  });

  scenario('a check that never ends is ended, with its children', async (w) => {
    w.project({ 'serve.sh': 'grep -q SAVE10 src/price.js || exit 1\nsleep 300 &\necho $! > $TMPDIR/pid\nwait\n' });
    const run = await w.goal(['--verify', 'sh serve.sh', '--max-cycles', '1', '--check-timeout-seconds', '3']);
    assert.match(run.json.reason, /serve\.sh.*timed out/);
    assert.ok(!isAlive(Number(w.read(join(w.env.TMPDIR, 'pid')))));
  });

  scenario(
    'two goals run at once, with signing, hooks, no identity, a detached HEAD and GIT_DIR against them',
    async (w) => {
      w.project();
      w.git('checkout', '-q', '--detach');
      w.write(
        {
          '.gitconfig':
            '[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n[core]\nautocrlf = true\n',
        },
        w.home,
      );
      const runs = await Promise.all([w.goal(), w.goal([], { env: { GIT_DIR: join(w.repo, '.git') } })]);
      for (const run of runs) w.assertComplete(run, 'verified');
      assert.notEqual(runs[0].json.branch, runs[1].json.branch);
      assert.equal((await w.cli(['list', '--json'])).json.runs.length, 2);
    },
  );
});
