import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Control } from '../core/ask.ts';
import { LoopError } from '../core/errors.ts';
import { withNote } from '../core/notes.ts';
import type { RunState } from '../core/state.ts';
import { statusOf } from '../core/summary.ts';
import { isClaimed } from '../store/lock.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { storedRuns } from '../store/runs.ts';
import { isInsideRun } from '../system/process-tree.ts';
import { attach, currentState, type RunHandle } from './handle.ts';

const END_LIMIT_MS = 30_000;

/** Tells a run something from any process. Guidance for a run that is not live waits in its state. */
export async function tellRun(folder: RunFolder, control: Exclude<Control, { kind: 'answer' }>): Promise<RunState> {
  const handle = await attach(folder, false);
  if (handle) return send(handle, control);
  const state = await currentState(folder);
  const isCrashed = control.kind === 'stop' && state.ending?.cause === 'interrupted';
  if ((control.kind !== 'prompt' && !isCrashed) || state.ending?.cause === 'complete' || isInsideRun(state.runId))
    throw notLive(folder, state);

  const [{ withStored }, { redactor }] = await Promise.all([import('./stored.ts'), import('./run-log.ts')]);
  return withStored(folder, async (stored) => {
    const next: RunState =
      control.kind === 'prompt'
        ? withNote(stored.state, { kind: 'guidance', text: await redactor(process.env.CURSOR_API_KEY)(control.text) })
        : { ...stored.state, ending: { cause: 'stopped', reason: 'Stopped at your request' } };
    await stored.save(next);
    return next;
  });
}

/** Answers the oldest open question, or the one with this id. Returns that question. */
export async function answerRun(folder: RunFolder, answer: Answer, id?: string): Promise<string> {
  const handle = await attach(folder, false);
  if (!handle) throw notLive(folder, await currentState(folder));
  const ask = handle.state.asks.find((open) => id === undefined || open.id === id);
  if (!ask) {
    handle.leave();
    throw new LoopError(
      'input',
      `Run ${folder.runId} is not asking ${id === undefined ? 'anything' : `question ${id}`}.`,
    );
  }
  await send(handle, { kind: 'answer', id: ask.id, answer });
  return ask.question;
}

async function send(handle: RunHandle, control: Control): Promise<RunState> {
  try {
    await handle.send(control);
    if (control.kind !== 'stop' && control.kind !== 'release') return handle.state;
    const ended = await Promise.race([handle.ended, sleep(END_LIMIT_MS, undefined, { ref: false })]);
    if (!ended) throw new LoopError('failure', `Run ${handle.state.runId} was told to stop, and has not yet.`);
    return ended;
  } finally {
    handle.leave();
  }
}

function notLive(folder: RunFolder, state: RunState): LoopError {
  const other = [...storedRuns(folder.checkout)].find((run) => run.runId !== state.runId && isClaimed(run));
  return new LoopError(
    'input',
    `Run ${state.runId} is not running: it is ${statusOf(state)}.${other ? ` Did you mean ${other.runId}?` : ''}`,
  );
}
