import { kindOf } from '../checks/find.ts';
import type { Check } from '../core/check.ts';
import { baselineOf, troubles } from '../core/standing.ts';
import type { Design, RunState } from '../core/state.ts';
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

/** A setup that failed on the base gives way to the design's; one that worked is added to. */
export async function setupWith(bench: Bench, state: RunState, design: Design): Promise<RunState['setup']> {
  const { setup, setupFailure } = state;
  const present = [...setup.commands, ...setup.added];
  if (setupFailure && present.includes(setupFailure.command) && state.designs === 1) {
    const commands = await admitted(bench, state, design.setup, present);
    return commands.length > 0 ? { source: 'design', commands, added: [] } : setup;
  }
  const added = await admitted(
    bench,
    state,
    design.setup.filter((command) => !present.includes(command)),
  );
  // A later design can take back what an earlier one got wrong.
  const failed = state.rounds.at(-1)?.results.find(({ role, as }) => role === 'setup' && as === 'red')?.run.command;
  const kept = setup.added.filter((command) => command !== failed || design.setup.includes(command));
  return { ...setup, added: unique([...kept, ...added]) };
}

/** The checks with those that the design adds, less those that it may replace. Builds come first. */
export async function checksWith(bench: Bench, state: RunState, design: Design): Promise<Check[]> {
  const isNew = (command: string): boolean => !state.checks.some((check) => check.command === command);
  const commands = await admitted(bench, state, design.checks.filter(isNew));
  const added = commands.map((command): Check => ({ command, kind: kindOf(command), origin: 'design' }));
  const replaced = state.checks.filter((check) => isReplaced(check, state, design, added));
  const instead = commands.map((command) => `\`${command}\``).join(', ') || 'nothing';
  for (const { command } of replaced)
    await bench.run.find('plan', `The design replaced the check \`${command}\` with ${instead}.`);

  // A found check that the design rests a criterion on is no longer excused its old failures.
  const restsOnChecks = design.criteria.some(({ proof }) => proof === 'existing-check');
  const kept = state.checks
    .filter((check) => !replaced.includes(check))
    .map(
      (check): Check =>
        restsOnChecks && check.origin === 'found' && design.checks.includes(check.command)
          ? { ...check, origin: 'design' }
          : check,
    );
  return [...kept, ...added].toSorted((one, other) => Number(other.kind === 'build') - Number(one.kind === 'build'));
}

function isReplaced({ command, origin, kind }: Check, state: RunState, design: Design, added: Check[]): boolean {
  const isNamed = design.replaces.includes(command);
  if (origin === 'user') return false;
  if (origin === 'design') return isNamed || (added.length > 0 && !design.checks.includes(command));

  const before = baselineOf(state, command);
  if (before && troubles(state).includes(before)) {
    return (
      isNamed || (before.outcome === 'missing' && added.some((check) => check.kind === kind || check.kind === 'other'))
    );
  }
  // Once there is code, a check that passed on the base may be all that shows what the code broke.
  const isInTime = state.designs === 1 || before?.outcome !== 'passed';
  return isNamed && isInTime && (added.length > 0 || kind !== 'test');
}
