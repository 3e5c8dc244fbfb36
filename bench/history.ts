import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { World } from '../test/rig/world.ts';

/** Gives the world one real run, with older copies of it up to `runs`, and pads its log to `events`. */
export async function giveHistory(w: World, runs: number, events: number): Promise<void> {
  w.project();
  const run = await w.goal();
  w.assertComplete(run);
  const { runId } = run.json as { runId: string };
  const folder = join(w.repo, '.cursor/loop-cursor/runs');
  for (let copy = 1; copy < runs; copy++) {
    const id = `20200101-000000-${copy.toString(16).padStart(5, '0')}`;
    cpSync(join(folder, runId), join(folder, id), { recursive: true });
    const state = join(folder, id, 'state.json');
    writeFileSync(state, readFileSync(state, 'utf8').replaceAll(runId, id));
  }
  const log = join(folder, runId, 'events.jsonl');
  const line = `${JSON.stringify({ at: Date.now(), kind: 'tool', text: 'read src/price.js' })}\n`;
  writeFileSync(log, line.repeat(events) + readFileSync(log, 'utf8'));
}
