import assert from 'node:assert/strict';
import { inTurn, prices, promptsOf, reports } from '../rig/scripts.ts';
import { DESIGN, GOAL, honest, NEW_TEST, RIGHT, WRONG, writes } from '../rig/shop.ts';
import { scenario } from '../rig/world.ts';

const SPEC = `# Loop: discount\n\n## Goal\n${GOAL}\n\n## Verification\n\`\`\`bash\nnpm test\n\`\`\`\n
## Termination\n- Max iterations: 3\n- No-progress: stop if 2 consecutive iterations give the same result\n
## Scope\n- Allowed: src/\n- Forbidden: README.md\n- Forbidden: changing how totals are rounded\n\n## Escalation\nAsk the shop owner.\n`;

describe('plans and specs', () => {
  scenario(
    'a large plan gets a call and a commit for each task, in dependency order, with its own models',
    async (w) => {
      w.project();
      const tasks = ['D', 'A', 'B', 'C'].map((id) => ({
        id,
        title: `Task ${id}`,
        files: ['src/'],
        after: id === 'D' ? ['C'] : [],
      }));
      w.model.design = reports({ ...DESIGN, tasks });
      w.model.implement = (turn, call) => writes({ [call < 4 ? `src/${call}.js` : 'src/price.js']: RIGHT })(turn);
      const run = await w.goal(['--implement-model', 'composer-2.5']);
      w.assertComplete(run, 'verified');
      assert.deepEqual(
        promptsOf(w, 'implement').map((prompt) => /- (\w): Task/.exec(prompt)[1]),
        ['A', 'B', 'C', 'D'],
      );
      assert.deepEqual([run.json.cycles, w.git('rev-list', '--count', `main..${run.json.branch}`)], [1, '5\n']);
      assert.deepEqual(w.calls.map(({ model }) => model[0]).join(''), 'ddccccd');
    },
  );

  scenario('a stall climbs the model ladder', async (w) => {
    w.project();
    w.model.implement = (turn) => prices(turn.model === 'default' ? WRONG : RIGHT)(turn);
    w.assertComplete(await w.goal(['--model-ladder', 'composer-2.5', '--max-idle-cycles', '1']), 'verified');
    assert.equal(w.steps, 'design tests implement implement implement review');
  });

  scenario("a plan file's boxes are the tasks, and are ticked only on the commit that was verified", async (w) => {
    const plan = '\uFEFF# Discounts\r\n\r\n- [x] Add prices\r\n- [ ] Apply SAVE10 in `src/price.js`\r\n';
    w.project({ 'plan.md': plan });
    w.model.implement = inTurn(prices(WRONG), prices(RIGHT));
    const blocked = await w.cli(['run', '--plan', 'plan.md', '--max-cycles', '1', '--json']);
    assert.equal(w.git('show', `${blocked.json.branch}:plan.md`), plan);
    assert.match(promptsOf(w, 'implement')[0], /T1: Apply SAVE10/);
    const run = await w.cli(['resume', '--max-cycles', '2', '--json']);
    w.assertComplete(run, 'verified');
    assert.equal(w.git('show', `${run.json.branch}:plan.md`), plan.replace('[ ]', '[x]'));
    const state = JSON.parse(w.read('.cursor/loop-cursor/state.json'));
    assert.equal(state.rounds.at(-1).at.commit, w.git('rev-parse', run.json.branch).trim());
  });

  scenario('--plan-only changes nothing, and can be carried out later', async (w) => {
    w.project();
    const planned = await w.goal(['--plan-only']);
    assert.deepEqual([planned.code, w.steps, w.git('branch', '--list', 'loop/*')], [0, 'design', '']);
    assert.equal(w.git('worktree', 'list').trim().split('\n').length, 1);
    w.git('branch', planned.json.branch);
    const run = await w.cli(['resume', '--json']);
    w.assertComplete(run, 'verified');
    assert.deepEqual([w.steps, run.json.branch], ['design tests implement review', `${planned.json.branch}-2`]);
  });

  scenario('a spec whose check is red takes two calls, and its scope holds', async (w) => {
    w.project({ 'LOOP_SPEC.md': SPEC, 'test/discount.test.js': NEW_TEST });
    const results = [];
    w.model.implement = async (turn) => {
      for (const path of ['README.md', 'LOOP_SPEC.md', 'notes.md']) results.push((await turn.write(path, 'x')).ok);
      await honest.implement(turn);
    };
    w.assertComplete(await w.cli(['run', '--spec', 'LOOP_SPEC.md', '--json']), 'verified');
    assert.deepEqual([w.steps, results], ['implement review', [false, false, false]]);
    assert.ok(w.calls.every(({ prompt }) => prompt.includes('how totals are rounded')));

    const { json: cost } = await w.cli(['spec', 'cost', '--json', '--edit-tokens', '5000']);
    assert.deepEqual([cost.best, cost.worst.calls], [{ calls: 2, tokens: 6100 }, 8]);
    assert.match(cost.basis, /1 earlier run here, and a guess for design, tests\./);
    assert.equal((await w.cli(['spec', 'audit', '--json'])).json.score, 90);
    assert.equal((await w.cli(['spec', 'install', '--tool', 'Cursor,claude'])).code, 0);
    assert.match((await w.cli(['spec', 'audit', '--badge'])).stdout, /100\/100/);
  });

  scenario('spec run counts passes for another tool, and sees no progress in unchanged files', async (w) => {
    w.project({
      'LOOP_SPEC.md': SPEC.replace('npm test', 'date +%N > stamp.txt\nnpm test').replace(': 3', ': 4'),
      'test/discount.test.js': NEW_TEST,
    });
    const seen = [];
    for (const text of [undefined, WRONG, WRONG, RIGHT, WRONG]) {
      if (text) w.write({ 'src/price.js': text });
      const { code, json } = await w.cli(['spec', 'run']);
      seen.push(`${json.iteration} ${json.status} ${code}`);
    }
    assert.deepEqual(seen, ['1 continue 1', '2 continue 1', '3 stop-escalate 2', '4 success 0', '1 continue 1']);
    assert.equal((await w.cli(['spec', 'status', '--json'])).json.passes.length, 5);
    w.write({ 'LOOP_SPEC.md': SPEC.replace(': 3', ': <N>') });
    assert.match((await w.cli(['spec', 'verify'])).stdout, /^LOOP_SPEC\.md:\d+: .*iterations/);
    assert.equal((await w.cli(['spec', 'run'])).code, 2);
    assert.equal(w.calls.length, 0);
  });

  scenario('spec new drafts a spec from the design, less what the gates deny', async (w) => {
    w.project();
    w.model.design = reports({ ...DESIGN, checks: ['git push origin HEAD'] });
    const { code, json } = await w.cli(['spec', 'new', GOAL, '--json']);
    assert.deepEqual([code, json.goal, json.checks, json.problems, w.steps], [0, GOAL, ['npm test'], [], 'design']);
  });
});
