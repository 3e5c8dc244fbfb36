import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import type { World } from '../test/rig/world.ts';
import { giveHistory } from './history.ts';
import { compare, type Figure, inWorld, timed } from './measure.ts';

export function measure(): Promise<Figure[]> {
  return inWorld((small) =>
    inWorld(async (large) => {
      await giveHistory(small, 1, 0);
      await giveHistory(large, 500, 100_000);
      const node =
        (w: World, ...args: string[]) =>
        (): Promise<number> =>
          timed(() => assert.equal(spawnSync(process.execPath, args, { cwd: w.repo, env: w.env }).status, 0));
      const status = (w: World): (() => Promise<number>) => node(w, ...w.command.slice(1), 'status');
      return [
        { what: 'status, against node -e 0', ...(await compare(31, status(small), node(small, '-e', '0'))), atMost: 3 },
        {
          what: 'status with 500 runs and 100,000 events, against one short run',
          ...(await compare(31, status(large), status(small))),
          atMost: 2,
        },
      ];
    }),
  );
}
