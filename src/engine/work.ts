import { ENDINGS } from '../core/halt.ts';
import type { RunState } from '../core/state.ts';
import type { Work } from '../core/work.ts';
import { endStrays } from '../system/process-tree.ts';
import { releaseBranch } from '../workspace/branches.ts';
import { Bench } from './bench.ts';
import { requireRoom } from './disk-room.ts';
import type { LiveRun } from './live-run.ts';
import { approvePlan, approveResult } from './steps/approvals.ts';
import { design } from './steps/design.ts';
import { equip } from './steps/equip.ts';
import { prepare } from './steps/prepare.ts';
import { handOver } from './steps/hand-over.ts';
import { implement } from './steps/implement.ts';
import { open } from './steps/open.ts';
import { prove } from './steps/prove.ts';
import { review } from './steps/review.ts';
import { check, verify } from './steps/rounds.ts';
import { tests } from './steps/tests.ts';

export interface RunWork {
  work: Work;
  /** Whether the worktree holds nothing that an earlier, killed owner left unaudited. */
  isSettled(): boolean;
  /** Ends what the run started, and removes what it will not need again. */
  putAway(ended: RunState): Promise<void>;
}

/** Binds the machine's steps to one run. */
export function createWork(run: LiveRun): RunWork {
  const bench = new Bench(run);
  const step =
    <Result>(act: (bench: Bench, state: RunState) => Promise<Result>) =>
    async (state: RunState): Promise<Result> => {
      // The machine starts a step before its subscriber has saved the state.
      await Promise.resolve();
      run.proceed();
      requireRoom(run);
      return act(bench, state).finally(() => run.withdrawAsks());
    };

  return {
    work: {
      open: step(open),
      prepare: step(prepare),
      design: step(design),
      approvePlan: step(approvePlan),
      equip: step(equip),
      tests: step(tests),
      prove: step(prove),
      implement: step(implement),
      check: step(check),
      review: step(review),
      revert: step((_, state) => bench.worktree.moveTo(state.fallback?.head ?? state.head)),
      verify: step(verify),
      approveResult: step(approveResult),
      handOver: step(handOver),
    },
    isSettled: () => bench.isSettled,
    async putAway({ ending, branch }) {
      if (ending?.cause === 'auth') run.agents.forgetPass();
      const status = ending && ENDINGS[ending.cause].status;
      // A stop must be quick, and a paused run will want its clean checkout again.
      const isOver = ending?.cause === 'plan-only' || (status !== 'stopped' && status !== 'paused');
      await Promise.all([run.agents.cursor.dispose(), isOver ? bench.clean.remove() : bench.clean.idle()]);
      await endStrays(run.folder.runId);
      if (ending?.cause === 'plan-only') {
        await bench.worktree.remove({ deleteBranch: true });
        await releaseBranch(run.repository, branch);
      }
    },
  };
}
