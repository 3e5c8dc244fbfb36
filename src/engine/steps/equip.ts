import { posix } from 'node:path';
import { kindOf } from '../../checks/find.ts';
import type { Check } from '../../core/check.ts';
import { Halt } from '../../core/halt.ts';
import { causeOf } from '../../core/judging.ts';
import { baselineOf, troubles } from '../../core/standing.ts';
import type { CheckRun, Design, RunState } from '../../core/state.ts';
import { unique } from '../../core/text.ts';
import type { Equipment } from '../../core/work.ts';
import { withBaseline } from '../baseline.ts';
import type { Bench } from '../bench.ts';
import { admitted } from '../proposals.ts';
import { findCommands, remedyFor } from './prepare.ts';

/** Takes in the setup and checks that the design proposed: through the gates, then on the base. */
export async function equip(bench: Bench, state: RunState): Promise<Equipment> {
  const { design } = state;
  if (!design) throw new Error('There is no design to equip.');
  const setup = await setupWith(bench, state, design);
  const checks = await checksWith(bench, state, design);
  const broken = troubles(state);
  const isSameSetup = JSON.stringify(setup) === JSON.stringify(state.setup);
  // The user may have mended the machine before resuming.
  const isStale = (run: CheckRun): boolean => !isSameSetup || (bench.run.isResumed && broken.includes(run));
  const known = {
    setup,
    checks,
    baseline: state.baseline.filter((run) => !isStale(run)),
    setupFailure: state.setupFailure,
  };
  const isSettled = isSameSetup && (checks.length === 0 || (state.setupFailure !== null && !bench.run.isResumed));
  const equipment = isSettled && !bench.run.isResumed ? known : await withBaseline(bench, state, known);

  const hasBegun = state.head.tree !== state.base.tree || state.designs > 1;
  if (broken.length === 0 || hasBegun) return equipment;
  if (troubles(equipment).length === 0) remember(bench, state, equipment);
  return withoutHopeless(bench, design, equipment, state);
}

async function setupWith(bench: Bench, state: RunState, design: Design): Promise<RunState['setup']> {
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

async function checksWith(bench: Bench, state: RunState, design: Design): Promise<Check[]> {
  const isNew = (command: string): boolean => !state.checks.some((check) => check.command === command);
  const commands = await admitted(bench, state, design.checks.filter(isNew));
  const added = commands.map((command): Check => ({ command, kind: kindOf(command), origin: 'design' }));

  const replaced = state.checks.filter(({ command, origin, kind }) => {
    const before = baselineOf(state, command);
    const cannotRun = before !== undefined && troubles(state).includes(before);
    // Once there is code, a check that passed on the base may be all that shows what the code broke.
    const isInTheWay =
      origin === 'design' || cannotRun || (added.length > 0 && (state.designs === 1 || before?.outcome !== 'passed'));
    const isImplied =
      before?.outcome === 'missing' && added.some((check) => check.kind === kind || check.kind === 'other');
    return origin !== 'user' && ((design.replaces.includes(command) && isInTheWay) || (cannotRun && isImplied));
  });
  for (const { command } of replaced) {
    await bench.run.find(
      'plan',
      `The design replaced the check \`${command}\` with ${commands.map((one) => `\`${one}\``).join(', ') || 'nothing'}.`,
    );
  }
  const checks = [...state.checks.filter((check) => !replaced.includes(check)), ...added];
  return checks.toSorted((one, other) => Number(other.kind === 'build') - Number(one.kind === 'build'));
}

/** Stops the run if the project still cannot be checked, unless mending that is the goal. A linter can be done without. */
async function withoutHopeless(
  bench: Bench,
  design: Design,
  equipment: Equipment,
  before: RunState,
): Promise<Equipment> {
  const stems = design.tasks
    .flatMap(({ files }) => files.map((file) => posix.parse(file).name))
    .filter((stem) => stem.length > 2);
  const isTheGoal = (run: CheckRun): boolean =>
    design.setup.length === 0 && stems.some((stem) => run.excerpt.includes(stem));
  const isReplacement = (run: CheckRun): boolean =>
    run.outcome === 'missing' &&
    !baselineOf(before, run.command) &&
    !equipment.baseline.some(({ outcome }) => outcome !== 'missing');
  let { checks } = equipment;
  for (const run of [...troubles(equipment), ...equipment.baseline.filter(isReplacement)]) {
    const check = checks.find(({ command }) => command === run.command && run !== equipment.setupFailure);
    const showsSomething = check && (run.outcome === 'timed-out' || Boolean(run.tests?.passed));
    if (showsSomething || (isTheGoal(run) && (run.outcome !== 'missing' || check?.origin === 'design'))) continue;
    if (check?.kind !== 'lint' && check?.kind !== 'types') {
      throw new Halt(
        'cannot-run',
        `${check ? 'The check' : 'The setup command'} \`${run.command}\` ${causeOf(run)} on the untouched project`,
      );
    }
    if (run.outcome !== 'missing') continue;
    await bench.run.find('plan', `The check \`${run.command}\` is left out: it ${causeOf(run)}.`);
    checks = checks.filter((other) => other !== check);
  }
  return { ...equipment, checks };
}

/** Only what passes on the base is about the project rather than about this goal. */
function remember(bench: Bench, state: RunState, equipment: Equipment): void {
  const checks = equipment.checks.flatMap((check): Check[] => {
    if (check.origin !== 'design') return [check];
    const run = baselineOf(equipment, check.command);
    return run?.outcome === 'passed' || run?.tests?.passed ? [{ ...check, origin: 'found' }] : [];
  });
  if (checks.length > 0) remedyFor(bench.run, findCommands(bench, state)).write({ setup: equipment.setup, checks });
}
