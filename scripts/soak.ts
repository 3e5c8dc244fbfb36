// `npm run soak [-- KILLS [FIRST_SEED]]` kills a run's owner at seeded random instants, and resumes it each time.
import { soak } from '../test/rig/soak.ts';
import { World } from '../test/rig/world.ts';
import { build } from './project.ts';

const [kills = 200, firstSeed = 1] = process.argv.slice(2).map(Number);
await build();
let killed = 0;
let seed = firstSeed;
for (; killed < kills; seed++) {
  const w = await World.open();
  try {
    killed += await soak(w, seed, kills - killed);
  } catch (error) {
    console.error(`Seed ${seed} failed. Its folder is kept: ${w.root}`);
    await w.close({ keep: true });
    throw error;
  }
  await w.close();
  console.log(`Seed ${seed} finished. Kills so far: ${killed}`);
}
console.log(`${seed - firstSeed} runs finished right, after ${killed} kills.`);
