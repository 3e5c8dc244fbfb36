import type { RunState } from '../core/state.ts';
import { unique } from '../core/text.ts';
import type { Bench } from './bench.ts';
import { Judge } from './judge.ts';
import { scopeOf } from './scope.ts';

/**
 * Those of an agent's proposed commands that Loop may run. One that the gates deny is dropped, and the report says so.
 * @param trusted Commands that Loop runs already.
 */
export async function admitted(
  bench: Bench,
  state: RunState,
  commands: string[],
  trusted: string[] = [],
): Promise<string[]> {
  if (commands.length === 0) return [];
  // What a check leaves in the worktree is taken out again, so no plan needs to name it.
  const judge = new Judge(bench.run, { ...(await scopeOf(bench, state, 'implement')), named: null, allowed: [] });
  const passed: string[] = [];
  for (const command of unique(commands))
    if (trusted.includes(command) || (await judge.admits(command))) passed.push(command);
  return passed;
}
