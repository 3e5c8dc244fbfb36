import assert from 'node:assert/strict';
import { EXAMPLES, openExample } from '../rig/example.ts';
import { scenario } from '../rig/world.ts';

const EXPECTED = {
  'node-feature': {
    steps: 'design tests implement implement review',
    changed: ['src/next-version.js', 'test/breaking.test.js'],
  },
  'python-bug': { steps: 'design tests implement review', changed: ['bills.py', 'test_odd_cents.py'] },
  'new-project': {
    steps: 'design tests implement review',
    changed: ['index.js', 'package.json', 'test/duration.test.js'],
  },
};

describe('the examples', () => {
  for (const name of EXAMPLES) {
    scenario(`${name} ends verified`, async (w) => {
      const run = await w.cli(['run', '--json', '--goal', openExample(w, name)]);

      w.assertComplete(run, 'verified');
      const changed = w.git('log', '--format=', '--name-only', run.json.branch, '--not', '--branches=main*');
      const files = [...new Set(changed.split('\n').filter(Boolean))].sort();
      assert.deepEqual({ steps: w.steps, changed: files }, EXPECTED[name]);
    });
  }
});
