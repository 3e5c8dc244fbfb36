import assert from 'node:assert/strict';
import { soak } from '../rig/soak.ts';
import { scenario } from '../rig/world.ts';

describe('a run that is killed at random instants', () => {
  for (const seed of [1, 2, 3]) {
    scenario(`finishes right, with seed ${seed}`, async (w) => assert.ok((await soak(w, seed, 3)) > 0));
  }
});
