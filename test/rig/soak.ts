import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { prices } from './scripts.ts';
import { NEW_TEST, PROJECT, RIGHT, WRONG } from './shop.ts';
import type { World } from './world.ts';

const RUNS = '.cursor/loop-cursor/runs';
const LONGEST_LIFE_MS = 3000;

/** Takes one run, with a repair, to its end, and kills its owner up to `kills` times on the way. Returns how often it did. */
export async function soak(w: World, seed: number, kills: number): Promise<number> {
  w.project({
    'package.json': {
      ...PROJECT['package.json'],
      scripts: { test: 'node -p "Date.now()" > coverage.txt && node --test' },
    },
    '.cursor/worktrees.json': {
      'setup-worktree': ['touch generated.txt', 'git config core.hooksPath .husky', 'sleep 0.2'],
    },
  });
  w.write({ 'notes.txt': 'uncommitted\n' });
  const before = w.checkout();
  const replies = () =>
    (w.exists(RUNS) ? readdirSync(join(w.repo, RUNS), { recursive: true }) : []).filter((path) =>
      path.endsWith('-reply.md'),
    );
  const script = { ...w.model, implement: (turn) => prices(turn.prompt.includes('Fix these') ? RIGHT : WRONG)(turn) };
  for (const [step, play] of Object.entries(script)) {
    w.model[step] = (turn) => {
      const finished = replies().filter((path) => path.endsWith(`-${step}-reply.md`)).length;
      assert.equal(finished, turn.prompt.includes('Fix these') ? 1 : 0, `a finished ${step} step was repeated`);
      return play(turn);
    };
  }

  const lives = await fc.sample(fc.noBias(fc.integer({ min: 50, max: LONGEST_LIFE_MS })), { seed, numRuns: kills });
  for (let killed = 0; ; killed++) {
    const isStored =
      w.exists(RUNS) && readdirSync(join(w.repo, RUNS)).some((id) => w.exists(`${RUNS}/${id}/state.json`));
    const { child, done } = isStored ? w.start(['resume', '--json']) : w.startGoal();
    const run = await (killed < kills ? Promise.race([done, sleep(lives[killed])]) : done);
    if (!run) {
      child.kill('SIGKILL');
      await done;
      continue;
    }
    w.assertComplete(run, 'verified');
    const { branch, cycles } = run.json;
    assert.equal(w.git('diff', '--name-only', 'main', branch), 'notes.txt\nsrc/price.js\ntest/discount.test.js\n');
    assert.deepEqual(
      [w.git('show', `${branch}:src/price.js`), w.git('show', `${branch}:test/discount.test.js`)],
      [RIGHT, NEW_TEST],
    );
    assert.deepEqual([cycles, replies().length, w.git('rev-list', '--count', `main..${branch}`)], [2, 5, '4\n']);
    assert.equal(w.checkout(), before);
    await w.until('no process is left', () => !isAnyProcessIn(w));
    return killed;
  }
}

/** Whatever the run started has the world's home in its environment. */
function isAnyProcessIn(w: World): boolean {
  const withEnvironments = process.platform === 'darwin' ? ['-axEww'] : ['axeww'];
  return spawnSync('ps', withEnvironments, { encoding: 'utf8', maxBuffer: 2 ** 28 }).stdout.includes(`HOME=${w.home}`);
}
