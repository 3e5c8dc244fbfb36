import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Bench } from '../src/engine/bench.ts';
import { placesOf } from '../src/engine/places.ts';
import type { Run } from '../src/engine/run.ts';
import { scopeOf } from '../src/engine/scope.ts';
import { settle } from '../src/engine/settle.ts';
import { newRunFolder } from '../src/store/runs.ts';
import { keepSavepoint } from '../src/store/savepoints.ts';
import { Repository } from '../src/workspace/repository.ts';
import { stateWith } from '../test/rig/states.ts';
import type { World } from '../test/rig/world.ts';
import { compare, type Figure, filler, inWorld, packedProject, shell, timed } from './measure.ts';

export async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const changed of [100, 1000]) {
    const times = await inWorld((w) => afterSteps(w, changed));
    figures.push({
      what: `Savepoint and audits, ${changed.toLocaleString('en')} of 50,000 files changed, against git status`,
      ...times,
      // Reading and storing files grows with their number, and `git status` does neither.
      atMost: changed === 100 ? 3 : undefined,
    });
  }
  return figures;
}

/** Runs the engine's own code for the end of a step, in this process, where it can be timed alone. */
async function afterSteps(w: World, changed: number): ReturnType<typeof compare> {
  const files = filler(50_000);
  packedProject(w, files);
  const { HOME } = process.env;
  process.env.HOME = w.home;
  const folder = newRunFolder(w.repo);
  const repository = await Repository.open(w.repo, folder.runId);
  const [base, places] = [await repository.snapshot('HEAD'), placesOf(folder)];
  process.env.HOME = HOME;
  const state = stateWith({ runId: folder.runId, base, head: base, worktree: places.worktree, step: 'implement' });
  const run = {
    folder,
    places,
    repository,
    state,
    signal: new AbortController().signal,
    log() {},
    note() {},
  } as unknown as Run;
  const bench = new Bench(run);
  await Promise.all([bench.worktree.ensure(base), bench.lookAtUserCheckout()]);
  const scope = await scopeOf(bench, state, 'implement');
  // Git distrusts files that are as new as its index. A model takes longer than this.
  await sleep(1100);
  for (const cwd of [w.repo, places.worktree]) await shell(w, 'git status', cwd);

  const edit = (): void => {
    const some = Object.entries(files).filter((_, index) => index % (50_000 / changed) === 0);
    w.write(Object.fromEntries(some.map(([path, text]) => [path, `${text}// ${state.serial}\n`])), places.worktree);
  };
  return compare(
    9,
    () => {
      state.serial++;
      edit();
      return timed(async () => {
        const settled = await settle(bench, state, { scope, written: new Set(), summary: 'Done' });
        assert.equal(settled.changed.length, changed);
        state.head = settled.head;
        keepSavepoint(folder, state);
        folder.save(state);
      });
    },
    () => {
      state.serial++;
      edit();
      return timed(() => shell(w, 'git status', places.worktree));
    },
  );
}
