import { join } from 'node:path';
import * as z from 'zod';
import { findSetup } from '../../checks/setup.ts';
import { type Remembered, remembered } from '../../config/remembered.ts';
import { Check } from '../../core/check.ts';
import { digest } from '../../core/digest.ts';
import { RunState } from '../../core/state.ts';
import type { Equipment } from '../../core/work.ts';
import { withBaseline } from '../baseline.ts';
import type { Bench } from '../bench.ts';
import { checksFor } from '../project.ts';
import type { Run } from '../run.ts';
import { requireConsent } from './approvals.ts';

/** What a design had to supply before the project would run. It holds while Loop finds the same as it did then. */
const Remedy = z.object({ setup: RunState.shape.setup, checks: z.array(Check) });
type Remedy = z.infer<typeof Remedy>;

/** Finds the project's setup and checks, and runs them on the base. */
export async function prepare(bench: Bench, state: RunState): Promise<Equipment> {
  const found = findCommands(bench, state);
  const commands = remedyFor(bench.run, found).read() ?? found;
  await confirmCommands(bench.run, commands);
  if (state.settings.convergence_rounds > 1 && !state.planOnly) bench.clean.beginCheckout(state.base);
  return withBaseline(bench, state, { ...commands, baseline: [], setupFailure: null });
}

export function findCommands({ run, worktree }: Bench, { settings, folder }: RunState): Remedy {
  // Many projects keep `.cursor` out of git, so worktrees.json is read where the user has it.
  const given = findSetup(join(run.folder.checkout, folder), run.folder.checkout, settings.setup);
  const setup = given.source === 'lockfile' ? findSetup(worktree.cwd, worktree.checkout.path, []) : given;
  return { setup: { ...setup, added: [] }, checks: checksFor(settings.verify, worktree.cwd, worktree.checkout.path) };
}

export function remedyFor(run: Run, found: Remedy): Remembered<Remedy> {
  return remembered(run.folder.checkout, `remedy-${digest(JSON.stringify([run.state.folder, found]))}`, Remedy);
}

async function confirmCommands(run: Run, { setup, checks }: Remedy): Promise<void> {
  const record = remembered(run.folder.checkout, 'confirmed-commands', z.literal(true));
  const commands = [...setup.commands, ...setup.added, ...checks.map(({ command }) => command)];
  if (commands.length === 0 || record.read()) return;
  const reason = 'They run in a worktree of their own, but databases and ports are shared with your own work.';
  // A user who has chosen the checks has seen what there is to see.
  if (!run.isAttended || run.state.settings.verify.length > 0) {
    return run.log('notice', `Loop will run: ${commands.join('; ')}. ${reason}`);
  }
  const question = 'Run these commands in this repository, now and in later runs?';
  await requireConsent(run, { gate: 'G2', question, reason, subject: { kind: 'commands', commands } });
  record.write(true);
}
