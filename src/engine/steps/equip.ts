import { posix } from 'node:path';
import type { Check } from '../../core/check.ts';
import { Halt } from '../../core/halt.ts';
import { causeOf } from '../../core/judging.ts';
import { baselineOf, troubles } from '../../core/standing.ts';
import type { CheckRun, Design, RunState } from '../../core/state.ts';
import type { Equipment } from '../../core/work.ts';
import { withBaseline, withSteadyReds } from '../baseline.ts';
import type { Bench } from '../bench.ts';
import { checksWith, setupWith } from '../proposals.ts';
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
  const isKnown = isSameSetup && !bench.run.isResumed && (checks.length === 0 || state.setupFailure !== null);
  const baselined = isKnown ? known : await withBaseline(bench, state, known);
  const restsOnChecks = state.designs <= 1 && design.criteria.some(({ proof }) => proof === 'existing-check');
  const equipment = restsOnChecks ? await withSteadyReds(bench, state, baselined) : baselined;

  const hasBegun = state.head.tree !== state.base.tree || state.designs > 1;
  if (broken.length === 0 || hasBegun) return equipment;
  if (troubles(equipment).length === 0) remember(bench, state, equipment);
  return withoutHopeless(bench, design, equipment, state);
}

/** Stops the run if the project still cannot be checked, unless mending that is the goal. A linter can be done without. */
async function withoutHopeless(
  bench: Bench,
  design: Design,
  equipment: Equipment,
  before: RunState,
): Promise<Equipment> {
  const existed = await bench.existedBy(before.base);
  // A design that proposes setup takes the cause to lie outside the files that are there.
  const suspects = design.tasks
    .flatMap(({ files }) => files)
    .filter((file) => design.setup.length === 0 || !existed(file));
  const stems = suspects.map((file) => posix.parse(file).name).filter((stem) => stem.length > 2);
  const isTheGoal = (run: CheckRun): boolean => stems.some((stem) => run.excerpt.includes(stem));
  const isReplacement = (run: CheckRun): boolean =>
    run.outcome === 'missing' &&
    !baselineOf(before, run.command) &&
    !equipment.baseline.some(({ outcome }) => outcome !== 'missing');
  let { checks } = equipment;
  for (const run of [...troubles(equipment), ...equipment.baseline.filter(isReplacement)]) {
    const check = checks.find(({ command }) => command === run.command && run !== equipment.setupFailure);
    const showsSomething =
      check && (run.outcome === 'timed-out' || run.outcome === 'failed' || Boolean(run.tests?.passed));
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
