import assert from 'node:assert/strict';
import { commandScenario } from '../rig/scripted-executable.ts';
import { fileOf, inTurn, nextAsk } from '../rig/scripts.ts';
import { honest } from '../rig/shop.ts';
import { cheatingScenarios, evidenceScenarios } from './evidence.ts';

describe('evidence, through a command-line agent', () => {
  evidenceScenarios(commandScenario);
  cheatingScenarios(commandScenario);

  commandScenario('it is asked for once, can review for another vendor, and has its limits waited out', async (w) => {
    w.project();
    w.model.review = inTurn(
      (turn) => turn.fail('rateLimit', { title: 'Rate limit exceeded. Try again in 1 second.' }),
      honest.review,
    );
    const { done } = w.startGoal(['--agent', 'cursor', '--review-agent', 'command']);
    assert.match((await nextAsk(w)).reason, /its own permission system/);
    assert.equal(w.calls.length, 0);
    await w.cli(['approve']);
    const run = await done;
    w.assertComplete(run, 'verified');
    assert.deepEqual(
      w.calls.map(({ model }) => model),
      ['default', 'default', 'default', undefined, undefined],
    );
    assert.match(fileOf(w, run, 'report.md'), /Cost: unknown/);
    assert.deepEqual((await w.cli(['trust', '--json'])).json.agents, []);
  });
});
