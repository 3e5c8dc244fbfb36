import { execa } from 'execa';
import { prices, promptsOf, reports, stateOf } from '../test/rig/scripts.ts';
import { DESIGN, RIGHT, WRONG, writes } from '../test/rig/shop.ts';
import type { World } from '../test/rig/world.ts';
import { type Figure, inWorld } from './measure.ts';

const SUMMARY =
  'Added the module and its exports, wired it into the index, and kept the public interface as it was. '.repeat(4);
/** A check runs three times in a run: on the base, in the worktree and on the clean checkout. */
const flood = (megabytes: number): string => `const line = 'ok, and still going: ' + 'x'.repeat(78) + '\\n';
for (let n = 0; n < ${Math.ceil(megabytes / 3)}; n++) await new Promise((done) => process.stdout.write(line.repeat(10_000), done));\n`;

export async function measure(): Promise<Figure[]> {
  const [short, fifty, long] = [await runTasks(1, 0), await runTasks(50, 0), await runTasks(197, 1000)];
  const cycles = await inWorld(async (w) => {
    w.project();
    w.model.implement = (turn, call) => prices(call < 5 ? WRONG.replace('sum - 10', `sum - ${call}`) : RIGHT)(turn);
    w.assertComplete(await w.goal(['--route-repeat-max', '5']));
    return sizesOf(w);
  });
  const growth = (what: string, sizes: number[]): Figure => ({
    what,
    unit: 'characters',
    loop: sizes.at(-1) ?? 0,
    against: sizes[0] ?? 0,
    atMost: 2,
  });
  return [
    growth('Prompt at task 50 of 50, against task 1', fifty.sizes),
    growth('Prompt at task 197 of 197, against task 1', long.sizes),
    growth('Prompt at cycle 5, against cycle 1', cycles),
    {
      what: "The owner's memory after 200 calls and 1 GB of output, against 4 calls",
      unit: 'MB',
      loop: long.megabytes,
      against: short.megabytes,
      atMost: 1.5,
    },
  ];
}

/** The owner is measured while it waits at the completion gate, with all its work behind it. */
function runTasks(count: number, outputMegabytes: number): Promise<{ sizes: number[]; megabytes: number }> {
  return inWorld(async (w) => {
    w.project({ 'flood.js': flood(outputMegabytes) });
    const tasks = Array.from({ length: count }, (_, index) => ({
      id: `T${index}`,
      title: `Add module ${index} with its exports`,
      files: ['src/'],
    }));
    w.model.design = reports({ ...DESIGN, tasks });
    w.model.implement = (turn, call) =>
      writes({ [call < count ? `src/${call}.js` : 'src/price.js']: RIGHT }, { summary: SUMMARY })(turn);
    const { child, done } = w.startGoal(['--interactive', '--verify', 'node flood.js', '--verify', 'npm test']);
    let megabytes = 0;
    for (const gate of ['G2', 'G6']) {
      while (!(await isAsking(w, gate))) if (child.exitCode !== null) w.assertComplete(await done);
      megabytes = Number((await execa('ps', ['-o', 'rss=', '-p', String(child.pid)])).stdout) / 1024;
      await w.cli(['approve']);
    }
    w.assertComplete(await done, 'verified');
    return { sizes: sizesOf(w), megabytes };
  });
}

async function isAsking(w: World, gate: string): Promise<boolean> {
  await new Promise((done) => setTimeout(done, 500));
  return (
    w.exists('.cursor/loop-cursor/state.json') && (stateOf(w) as { pending?: { gate: string } }).pending?.gate === gate
  );
}

function sizesOf(w: World): number[] {
  return (promptsOf(w, 'implement') as string[]).map((prompt) => prompt.length);
}
