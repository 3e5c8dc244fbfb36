import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Control } from '../core/ask.ts';
import { LoopError } from '../core/errors.ts';
import type { RunEvent } from '../core/event.ts';
import type { RunState } from '../core/state.ts';
import { reachOwner } from '../store/lock.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { isInsideRun } from '../system/process-tree.ts';

/** A live run, the same whether this process owns it or another does. */
export interface RunHandle {
  readonly folder: RunFolder;
  readonly state: RunState;
  /** The last state, once the owner has let go of the run or has died. */
  readonly ended: Promise<RunState>;
  /** Returns the function that ends the watch. */
  watch(listener: (update: Update) => void): () => void;
  /** Rejects with a `LoopError` when it does not apply, as for a question that is answered already. */
  send(control: Control): Promise<void>;
  /** Stops attending. The run goes on. */
  leave(): void;
}

export type Update = { kind: 'state'; state: RunState } | { kind: 'event'; event: RunEvent };

/** The lines that pass between an owner and a client. The owner answers each control in turn with `done`. */
export type ToClient = Update | { kind: 'done'; error?: string };
export interface Hello {
  token: string;
  attended: boolean;
}

const GREETING_LIMIT_MS = 10_000;

/**
 * Joins a run that is live in another process. Undefined when it has no owner.
 * @param attended Whether a person is there to answer, which is what brief asks wait for.
 */
export async function attach(folder: RunFolder, attended: boolean): Promise<RunHandle | undefined> {
  const owner = await reachOwner(folder);
  if (!owner || owner.socket.destroyed) return undefined;
  const { socket, token, pid } = owner;
  const listeners = new Set<(update: Update) => void>();
  const unanswered: ((error?: string) => void)[] = [];
  let state: RunState | undefined;
  let hasLeft = false;

  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  const greeted = new Promise<void>((resolve) => {
    createInterface({ input: socket })
      .on('error', () => {})
      .on('line', (line) => {
        const message = parse(line);
        if (message?.kind === 'state') state = message.state;
        if (message?.kind === 'done') unanswered.shift()?.(message.error);
        else if (message) for (const listener of listeners) listener(message);
        resolve();
      });
  });
  socket.write(`${JSON.stringify({ token, attended } satisfies Hello)}\n`);
  const isSilent = await Promise.race([greeted, closed, sleep(GREETING_LIMIT_MS, true, { ref: false })]);
  if (isSilent) {
    socket.destroy();
    throw new LoopError(
      'failure',
      `Process ${pid}, which owns run ${folder.runId}, does not answer. If it is suspended, let it go on; or end it and resume.`,
    );
  }
  if (!state) return undefined;

  const first = state;
  const gone = `Run ${folder.runId} is no longer running.`;
  return {
    folder,
    get state() {
      return state ?? first;
    },
    ended: closed.then(() => (hasLeft ? (state ?? first) : asInterrupted(state ?? first))),
    watch(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async send(control) {
      if (isInsideRun(folder.runId))
        throw new LoopError('input', 'A run takes no orders from its own agent or checks.');
      const answered = new Promise<string | undefined>((resolve) => unanswered.push(resolve));
      socket.write(`${JSON.stringify(control)}\n`);
      const error = await Promise.race([answered, closed.then(() => gone)]);
      if (error) throw new LoopError('input', error);
    },
    leave() {
      hasLeft = true;
      socket.destroy();
    },
  };
}

/** The stored state, but for a run whose owner has died, which is shown as interrupted rather than as running. */
export async function currentState(folder: RunFolder): Promise<RunState> {
  const state = folder.load();
  if (state.ending || (await reachOwner(folder))?.socket.destroy()) return state;
  // The owner may have ended properly since the first look.
  return asInterrupted(folder.load());
}

export function asInterrupted(state: RunState): RunState {
  const ending = state.ending ?? { cause: 'interrupted', reason: 'Its process ended before the run did' };
  return { ...state, ending, asks: [], wait: null };
}

function parse(line: string): ToClient | undefined {
  try {
    return JSON.parse(line) as ToClient;
  } catch {
    return undefined; // The owner died in mid-line.
  }
}
