import { Halt } from '../core/halt.ts';
import { readReply } from '../core/reply.ts';
import type { RunState } from '../core/state.ts';
import { oneLine } from '../core/text.ts';
import { readIfPresent } from '../system/files.ts';
import type { Bench } from './bench.ts';
import { converse, type Errand } from './conversation.ts';
import { Judge } from './judge.ts';
import { redBaseAfter } from './red-base.ts';
import { stepIdOf } from './run.ts';
import { scopeOf } from './scope.ts';
import { type Settled, settle } from './settle.ts';

export interface Called<Report> extends Settled {
  report: Report;
  /** What the agent said before its report. */
  prose: string;
}

/**
 * An agent's step: the call, the audits and the commit. A reply that an earlier owner saved is not asked for again.
 * However the call ends, its work is audited and committed.
 * @param listedIn The files that the report claims as its tests.
 */
export async function call<Report extends { summary: string }>(
  bench: Bench,
  state: RunState,
  errand: Errand<Report>,
  listedIn?: (report: Report) => string[],
): Promise<Called<Report>> {
  const { run } = bench;
  const scope = await scopeOf(bench, state, errand.step);
  const judge = new Judge(run, scope);
  const saved = readReply(
    readIfPresent(run.folder.file(`artifacts/calls/${stepIdOf(state)}-reply.md`)) ?? '',
    errand.schema,
  );
  let reading = saved;
  bench.isSettled = false;
  try {
    if (saved.kind !== 'report') ({ reading } = await converse(bench, errand, judge));
    if (reading.kind !== 'report') {
      const why = reading.kind === 'blocked' ? reading.reason : reading.problem;
      throw new Halt('gave-up', `The agent could not finish the ${errand.step} step: ${oneLine(why, 1000)}`);
    }
  } catch (error) {
    const { head, findings } = await settle(bench, state, { scope, written: judge.written });
    const redBase = errand.step === 'tests' ? await redBaseAfter(bench, state, head, []) : state.redBase;
    run.note({ kind: 'unfinished', head, redBase });
    for (const finding of findings) run.note({ kind: 'finding', finding });
    bench.isSettled = true;
    throw error;
  }

  const { report, prose } = reading;
  if (errand.step === 'review') run.show('audit');
  const finished = { scope: { ...scope, listed: listedIn?.(report) }, written: judge.written, summary: report.summary };
  const settled = await settle(bench, state, finished);
  bench.isSettled = true;
  return { ...settled, report, prose };
}
