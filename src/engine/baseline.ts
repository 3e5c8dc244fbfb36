import { baselineOf } from '../core/standing.ts';
import type { RunState } from '../core/state.ts';
import type { Equipment } from '../core/work.ts';
import { pathsOf } from '../workspace/diffs.ts';
import type { Bench } from './bench.ts';
import { requireRoom } from './disk-room.ts';

/** Runs setup on the base, and every check that has no result there yet. */
export async function withBaseline(bench: Bench, { base }: RunState, equipment: Equipment): Promise<Equipment> {
  const due = equipment.checks.filter(({ command }) => !baselineOf(equipment, command));
  if (due.length === 0 && equipment.baseline.length > 0) return equipment;

  return bench.at(base, async (site) => {
    const setupFailure = await site.setUp(base, equipment.setup);
    if (setupFailure) requireRoom(bench.run);
    if (setupFailure || due.length === 0) return { ...equipment, setupFailure };
    const baseline = [...equipment.baseline];
    try {
      // What a check needs of the build was taken out after the last run.
      for (const { command } of equipment.checks.filter((check) => check.kind === 'build' || due.includes(check))) {
        const { run } = await site.run(command, base);
        if (!baselineOf({ baseline }, command)) baseline.push(run);
      }
    } finally {
      // A file that the checks rewrite even here is not the agent's doing when they rewrite it later.
      const rewritten = (await site.tidy()).filter(({ status }) => status !== 'added');
      if (rewritten.length > 0) bench.run.note({ kind: 'leftovers', paths: pathsOf(rewritten) });
    }
    return { ...equipment, baseline, setupFailure };
  });
}

/** A failure on the base proves a criterion when it goes, so one that was chance must not count. */
export async function withSteadyReds(bench: Bench, state: RunState, equipment: Equipment): Promise<Equipment> {
  const reds = equipment.baseline.filter(({ outcome }) => outcome === 'failed');
  if (reds.length === 0) return equipment;
  const again = await withBaseline(bench, state, {
    ...equipment,
    baseline: equipment.baseline.filter((run) => !reds.includes(run)),
  });
  for (const { command } of reds.filter((red) => baselineOf(again, red.command)?.outcome === 'passed')) {
    await bench.run.find('flaky', `\`${command}\` is flaky: it failed, then passed, on the untouched project`);
  }
  return again;
}
