import { rmSync, writeFileSync } from 'node:fs';
import { createActor, toPromise } from 'xstate';
import { Control } from '../core/ask.ts';
import { LoopError, messageOf } from '../core/errors.ts';
import { type Cause, Halt } from '../core/halt.ts';
import { createRunMachine, endingOf } from '../core/machine.ts';
import { spentBudget } from '../core/spending.ts';
import type { RunState } from '../core/state.ts';
import type { Step } from '../core/steps.ts';
import { activityOf, statusOf, summaryOf } from '../core/summary.ts';
import type { Lock } from '../store/lock.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { keepSavepoint } from '../store/savepoints.ts';
import type { Repository } from '../workspace/repository.ts';
import type { Agents } from './agents.ts';
import type { RunHandle, Update } from './handle.ts';
import type { Host } from './host.ts';
import { LiveRun } from './live-run.ts';
import { writeReport } from './report.ts';
import { RunLog, redactor } from './run-log.ts';
import { serve } from './serve.ts';
import { createWork } from './work.ts';

export interface Ownership {
  folder: RunFolder;
  lock: Lock;
  repository: Repository;
  agents: Agents;
  /** Saved already. */
  state: RunState;
  isResumed: boolean;
}

const WORTH_A_SAVEPOINT: Step[] = ['design', 'tests', 'implement', 'check', 'review'];
/** Steps that are over before anyone could read of them. */
const UNANNOUNCED: Step[] = ['approvePlan', 'equip', 'route', 'approveResult', 'handOver'];
/** After these the worktree may hold work that no audit has seen. */
const UNTIDY: Cause[] = ['error', 'disk-full'];
/** Room held back on disk, so that a full disk can still be recorded as the cause. */
const RESERVE_BYTES = 2 ** 20;
const CLOCK_MS = 15_000;

/** The one entry for a new run and a resumed one. This process owns the run until the handle has ended. */
export function own(ownership: Ownership, host: Pick<Host, 'key' | 'attended'>): RunHandle {
  const { folder, lock } = ownership;
  let { state } = ownership;
  const listeners = new Set<(update: Update) => void>();
  const tell = (update: Update): void => {
    for (const listener of listeners) listener(update);
  };
  const redact = redactor(host.key);
  const log = new RunLog(folder, redact, (event) => tell({ kind: 'event', event }));
  const run: LiveRun = new LiveRun({
    ...ownership,
    redact,
    log,
    state: () => state,
    send: (event) => actor.getSnapshot().status === 'active' && actor.send(event),
  });
  const { work, isSettled, putAway } = createWork(run);
  const actor = createActor(createRunMachine(work), { input: state });

  let announced: number | undefined;
  const save = (next: RunState): void => {
    if (next === state || next.ending) return;
    state = next;
    try {
      if (announced !== state.serial) {
        announced = state.serial;
        if (WORTH_A_SAVEPOINT.includes(state.step)) keepSavepoint(folder, state);
        if (!UNANNOUNCED.includes(state.step)) log.add('step', activityOf(state));
      }
      folder.save(state);
    } catch (error) {
      const { cause, reason } = endingOf(error);
      run.halt(new Halt(cause, reason));
    }
    tell({ kind: 'state', state });
  };
  actor.subscribe({ next: ({ context }) => save(context), error: () => {} });

  /** The end is saved only once all is put away, so that whoever sees it can take the result at once. */
  const drive = async (): Promise<RunState> => {
    const clock = startClock(run);
    let last: RunState;
    try {
      writeFileSync(folder.file('reserve'), Buffer.alloc(RESERVE_BYTES));
      await toPromise(actor.start());
      last = actor.getSnapshot().context;
    } catch (error) {
      last = { ...state, ending: endingOf(error) };
    }
    const { cause, reason } = last.ending ?? endingOf('The run ended without a cause');
    const ending = { cause, reason: await redact(reason) };
    const spent = { ...last.spent, workMs: last.spent.workMs + clock.stop() };
    run.halt(new Halt(cause, reason));
    state = { ...last, ending, spent, parked: last.parked || (isSettled() && !UNTIDY.includes(cause)) };
    await putAway(state).catch((error: unknown) => log.add('warning', `Cleaning up failed: ${messageOf(error)}`));
    try {
      rmSync(folder.file('reserve'), { force: true });
      log.add('end', `${summaryOf(state).verdict ?? statusOf(state)}: ${ending.reason}`);
      await log.flushed();
      await writeReport(folder, state);
      folder.save(state);
    } catch (error) {
      // The last state that was saved resumes.
      state = { ...state, ending: endingOf(error) };
    }
    lock.release();
    tell({ kind: 'state', state });
    return state;
  };

  const leave = host.attended ? run.attend() : undefined;
  const handle: RunHandle = {
    folder,
    get state() {
      return state;
    },
    ended: drive(),
    watch(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async send(control) {
      const { data, error } = Control.safeParse(control);
      if (error) throw new LoopError('input', error.issues[0]?.message ?? 'That is not a valid request.');
      if (state.ending && data.kind !== 'stop') throw new LoopError('input', `Run ${folder.runId} has ended.`);
      await run.control(data);
    },
    leave: () => leave?.(),
  };
  serve(lock, handle, () => run.attend());
  return handle;
}

/** Counts the time spent working, and ends the run at its budget of hours. `stop` returns what is not yet counted. */
function startClock(run: LiveRun): { stop(): number } {
  const period = Math.min(CLOCK_MS, (run.state.settings.max_hours * 3_600_000) / 4);
  let last = performance.now();
  const lap = (): number => {
    // A laptop that slept did no work.
    const ms = Math.min(performance.now() - last, 2 * period);
    last = performance.now();
    return statusOf(run.state) === 'waiting' ? 0 : Math.round(ms);
  };
  const timer = setInterval(() => {
    const ms = lap();
    if (ms > 0) run.note({ kind: 'worked', ms });
    const spent = spentBudget(run.state, 'hours');
    if (spent) run.halt(new Halt('budget', spent));
  }, period);
  return {
    stop() {
      clearInterval(timer);
      return lap();
    },
  };
}
