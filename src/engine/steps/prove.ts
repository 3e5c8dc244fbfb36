import { causeOf, judgeBefore } from '../../core/judging.ts';
import { code, paragraphs } from '../../core/markdown.ts';
import { unprovenCriteria } from '../../core/standing.ts';
import type { CheckRun, Proof, RunState } from '../../core/state.ts';
import { unique } from '../../core/text.ts';
import type { Proven } from '../../core/work.ts';
import type { Bench } from '../bench.ts';
import { outputsOf } from '../prompts/context.ts';
import type { Ran } from '../site.ts';

/** Runs each new proof without the implementation, where it must fail. */
export async function prove(bench: Bench, state: RunState): Promise<Proven> {
  const redBase = state.redBase ?? state.base;
  const commands = unique(state.proofs.filter(({ before }) => !before).map(({ command }) => command));
  const runs = new Map<string, Ran>();
  let setupFailure: CheckRun | null = null;
  if (commands.length > 0) {
    setupFailure = await bench.at(redBase, async (site) => {
      const failure = await site.setUp(redBase, state.setup);
      const builds = state.checks.filter(({ kind }) => kind === 'build').map(({ command }) => command);
      try {
        for (const command of unique([...builds, ...commands])) runs.set(command, await site.run(command, redBase));
      } finally {
        await site.tidy();
      }
      return failure;
    });
  }

  const [existed, written] = await Promise.all([bench.existedBy(state.base), bench.changedSince(state.base, redBase)]);
  const proofs = state.proofs.map((proof): Proof => {
    const { run, passing = null } = runs.get(proof.command) ?? {};
    if (proof.before || !run) return proof;
    // Where setup has only now begun to fail, a test that does not load is red for the wrong reason.
    if (setupFailure && !state.setupFailure && run.outcome === 'unloaded')
      return { ...proof, before: { run, as: 'void', failing: [] } };
    const isNew = proof.files.length === 0 || proof.files.some((path) => !existed(path) || written.includes(path));
    const claimed = state.proofs.flatMap((other) => (other === proof ? [] : other.names));
    return { ...proof, before: judgeBefore(proof, run, { baseline: state.baseline, passing, isNew, claimed }) };
  });
  const faults = unprovenCriteria({ ...state, proofs }).map(({ id }) => whyUnproven(id, proofs, setupFailure));
  return { proofs, faults: unique(faults) };
}

function whyUnproven(id: string, proofs: Proof[], setupFailure: CheckRun | null): string {
  const before = proofs.find(({ criteria }) => criteria.includes(id))?.before;
  if (!before) return `${id} has no test.`;
  const { run, as } = before;
  if (as === 'guard')
    return `${id}: ${code(run.command)} passes without the change, so it proves nothing. Assert what is not true yet.`;
  return paragraphs(
    `${id}: ${code(run.command)} ${causeOf(run)}, but no new test was seen to fail.`,
    outputsOf([setupFailure ?? run]),
  );
}
