import assert from 'node:assert/strict';
import { execa } from 'execa';
import { buildVsix, thisTarget } from '../scripts/vsix.ts';
import { Editor } from '../test/editor/editor.ts';
import type { World } from '../test/rig/world.ts';
import { giveHistory } from './history.ts';
import { type Figure, inWorld, median, timed } from './measure.ts';

const ACTIVATION_LIMIT_MS = 50;

export async function measure(): Promise<Figure[]> {
  const [small, large] = await inWorld(async ({ root }) => {
    const vsix = await buildVsix(thisTarget(), root);
    return [await inWorld((w) => openings(w, vsix, 1, 0)), await inWorld((w) => openings(w, vsix, 500, 100_000))];
  });
  return [
    {
      what: 'Opening the sidebar with 500 runs and 100,000 events, against one short run',
      unit: 'ms',
      loop: large.sidebar,
      against: small.sidebar,
      atMost: 2,
    },
    {
      what: 'Activation with 500 runs, against its limit',
      unit: 'ms',
      loop: large.activation,
      against: ACTIVATION_LIMIT_MS,
      atMost: 1,
    },
  ];
}

/** The packaged extension in a real workbench, after each of a few reloads. */
async function openings(
  w: World,
  vsix: string,
  runs: number,
  events: number,
): Promise<{ sidebar: number; activation: number }> {
  await giveHistory(w, runs, events);
  const editor = await Editor.open(w, vsix);
  const sidebar: number[] = [];
  const activation: number[] = [];
  try {
    for (let round = 0; round < 5; round++) {
      await editor.workbench.runCommand('View: Show Explorer');
      await editor.workbench.reload();
      activation.push(await editor.activationMs());
      const { stdout: processes } = await execa('ps', ['-axo', 'args=']);
      assert.ok(
        !processes.split('\n').some((line) => line.includes(editor.workbench.dir) && line.includes('sdk-process')),
        'The SDK is loaded.',
      );
      await editor.workbench.runCommand('View: Close All Editors');
      sidebar.push(
        await timed(async () => {
          await editor.page.locator('.activitybar .action-label[aria-label^="Loop"]').click();
          await editor.seesStatus('Verified');
        }),
      );
    }
  } finally {
    await editor.workbench.stop();
  }
  return { sidebar: median(sidebar), activation: median(activation) };
}
