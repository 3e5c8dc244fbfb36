import assert from 'node:assert/strict';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { quote } from '../src/system/shell.ts';
import { TESTS } from '../test/rig/shop.ts';
import type { World } from '../test/rig/world.ts';
import { compare, type Figure, filler, inWorld, packedProject, shell, timed } from './measure.ts';

const SETUP = 'mkdir -p node_modules';

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const files of [100, 50_000]) {
    const times = await inWorld((w) => {
      packedProject(w, { ...filler(files), '.cursor/worktrees.json': { 'setup-worktree': [SETUP] } });
      let floors = 0;
      return compare(
        5,
        async () => {
          const ms = await timed(async () => w.assertComplete(await w.goal(), 'verified'));
          // The clean checkout is deleted after the result is handed over, which must not slow the floor.
          await w.until(
            'the clean checkout is gone',
            () => globSync('{,Library/}loop-worktrees/*/*/clean/*', { cwd: w.home }).length === 0,
          );
          return ms;
        },
        () => timed(() => floor(w, join(w.root, `floor-${++floors}`))),
      );
    });
    figures.push({
      what: `A whole run on ${files.toLocaleString('en')} files, against its floor`,
      ...times,
      atMost: 1.3,
    });
  }
  return figures;
}

/** The same calls, checks and checkouts, one after another, with no gate, audit or record. */
async function floor(w: World, folder: string): Promise<void> {
  const [work, clean] = [join(folder, 'work'), join(folder, 'clean')];
  const proof = TESTS.tests[0]?.command ?? '';
  const call = (step: string): string =>
    [process.execPath, join(import.meta.dirname, 'bare-call.cjs'), step].map(quote).join(' ');
  const run = async (cwd: string, ...commands: string[]): Promise<void> => {
    for (const command of commands) assert.ok((await shell(w, command, cwd)).ok, command);
  };
  await run(w.repo, `git worktree add -q --detach ${quote(work)}`);
  await run(
    work,
    SETUP,
    'npm test',
    call('design'),
    call('tests'),
    `! ${proof}`,
    call('implement'),
    proof,
    'npm test',
    call('review'),
  );
  await run(work, 'git add src test && git commit -qm Done', `git worktree add -q --detach ${quote(clean)}`);
  await run(clean, SETUP, proof, 'npm test');
}
