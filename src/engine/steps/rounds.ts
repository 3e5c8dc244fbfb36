import { statSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, type Judgement, judgeCheck, judgeProof } from '../../core/judging.ts';
import { baselineOf } from '../../core/standing.ts';
import type { CheckRun, Judged, Proof, Round, RunState, Snapshot } from '../../core/state.ts';
import { isTestConfiguration, isTestFile } from '../../gates/test-files.ts';
import { readIfPresent } from '../../system/files.ts';
import type { Change } from '../../workspace/diffs.ts';
import type { Bench } from '../bench.ts';
import { requireRoom } from '../disk-room.ts';
import type { Run } from '../run.ts';
import { isAmong, type Ran, type Site } from '../site.ts';
import { deliverable } from './hand-over.ts';

/** One thing that a round asks of one command. */
interface Demand {
  command: string;
  role: Judged['role'];
  judge(ran: Ran): Judgement;
}

const FLAKY = 'is flaky';

/** The round in the worktree. A tree whose result is known is not run again. */
export async function check({ run, worktree }: Bench, state: RunState): Promise<Round> {
  const [known] = state.rounds;
  // These can be mended by what git does not see, such as an install.
  const mayHaveHealed = ({ role, as, run: { outcome } }: Judged): boolean =>
    as === 'red' && (role === 'setup' || outcome === 'missing' || outcome === 'unloaded');
  if (known && !known.results.some(mayHaveHealed)) return known;
  const round = async (): Promise<Judged[]> => {
    // A download that failed once is no reason for a repair.
    const failure = (await worktree.setUp(state.head, state.setup)) && (await worktree.setUp(state.head, state.setup));
    return runRound(run, worktree, state.head, failure);
  };
  const results = await round();
  const isSteadilyRed = results.some(({ as, role, why }) => as === 'red' && role !== 'setup' && !why.startsWith(FLAKY));
  // A setup of the project's own may generate code from what has changed since it ran.
  const isStale = isSteadilyRed && worktree.forgetOwnSetup(state.head, state.setup);
  return { where: 'worktree', at: state.head, results: isStale ? await round() : results };
}

/** A round on a clean checkout of the commit that would be handed over. */
export async function verify(bench: Bench, state: RunState): Promise<Round> {
  const at = await deliverable(bench, state);
  return {
    where: 'clean',
    at,
    results: await bench.clean.useSetUp(at, (site, failure) => runRound(bench.run, site, at, failure)),
  };
}

async function runRound(run: Run, site: Site, at: Snapshot, setupFailure: CheckRun | null): Promise<Judged[]> {
  const results: Judged[] = setupFailure
    ? [{ run: setupFailure, role: 'setup', as: 'red', why: causeOf(setupFailure) }]
    : [];
  const isRed = (): boolean => results.some(({ as }) => as === 'red');
  const runs = new Map<string, Ran[]>();
  // A command that is both a proof and a check runs once, and is run again once at most.
  const nthRun = async (command: string, index: number): Promise<Ran> => {
    const earlier = runs.get(command) ?? [];
    runs.set(command, earlier);
    return (earlier[index] ??= await site.run(command, at));
  };
  try {
    for (const stage of stagesOf(run.state, site)) {
      if (isRed()) break;
      for (const demand of stage) results.push(await meet(run, demand, at, nthRun));
    }
  } finally {
    await site.tidy((changes) => blameRewrites(run.state, site, changes, results, runs));
  }
  if (isRed()) requireRoom(run);
  return results;
}

/** The build, then the proofs, then the rest: each only if all before it is green. */
function stagesOf(state: RunState, site: Site): Demand[][] {
  const sourceOf = ({ files }: Proof): string =>
    files
      .filter((file) => state.frozen.includes(file) || file in state.inline)
      .map((file) => readIfPresent(join(site.checkout.path, file)))
      .join('');
  const checks = (isBuild: boolean): Demand[] =>
    state.checks
      .filter(({ kind }) => (kind === 'build') === isBuild)
      .map((one) => ({
        command: one.command,
        role: one.origin,
        judge: ({ run }) => judgeCheck(one, run, baselineOf(state, one.command)),
      }));
  const proofs = state.proofs
    .filter(({ before }) => before && before.as !== 'void')
    .map(
      (proof): Demand => ({
        command: proof.command,
        role: 'proof',
        judge: ({ run, passing }) =>
          judgeProof(proof, run, { passing, baseline: state.baseline, source: sourceOf(proof) }),
      }),
    );
  return [checks(true), proofs, checks(false)];
}

/** A failure is run again before it costs a repair. What then passes is flaky, which a proof or a user's check may not be. */
async function meet(
  run: Run,
  demand: Demand,
  at: Snapshot,
  nthRun: (command: string, index: number) => Promise<Ran>,
): Promise<Judged> {
  const { command, role } = demand;
  const earlier = [...run.state.baseline, ...run.state.proofs.flatMap(({ before }) => before?.run ?? [])];
  const known = earlier.find((old) => old.command === command && old.tree === at.tree);
  const isFirstRound = run.state.step === 'check';
  if (known && isFirstRound) return { run: known, role, ...demand.judge({ run: known, passing: null, endedAt: 0 }) };

  const first = await nthRun(command, 0);
  const judged = { run: first.run, role, ...demand.judge(first) };
  if (judged.as !== 'red' || ['missing', 'no-tests'].includes(first.run.outcome)) return judged;
  const second = await nthRun(command, 1);
  if (demand.judge(second).as === 'red') return judged;

  const why = `${FLAKY}: it ${judged.why}, then passed on the same tree`;
  await run.find('flaky', `\`${command}\` ${why}`);
  return role === 'proof' || role === 'user' ? { ...judged, why } : { run: second.run, role, as: 'flaky', why };
}

/** A check that rewrote what judges the work has not passed. The file's time tells which check that was. */
function blameRewrites(
  state: RunState,
  site: Site,
  changes: Change[],
  results: Judged[],
  runs: Map<string, Ran[]>,
): void {
  const commands = [...runs.keys()];
  const isGuarded = (path: string): boolean =>
    (isTestFile(path) || isTestConfiguration(path, commands)) && !isAmong(path, state.leftovers);
  for (const { path } of changes.filter(
    (change) => change.status !== 'added' && (state.frozen.includes(change.path) || isGuarded(change.path)),
  )) {
    const changedAt = statSync(join(site.checkout.path, path), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    const culprit =
      commands.find((command) => runs.get(command)?.some(({ endedAt }) => endedAt + 1 >= changedAt)) ?? commands.at(-1);
    for (const result of results.filter(({ run, as }) => run.command === culprit && as !== 'red')) {
      Object.assign(result, { as: 'red', why: `rewrote the frozen file ${path}` } satisfies Judgement);
    }
  }
}
