import * as vscode from 'vscode';
import * as z from 'zod';
import { LoopError } from '../../core/errors.ts';
import { whichCheckout } from '../folders.ts';
import type { Loop } from '../loop.ts';
import { pick } from '../messages.ts';
import type { Run } from '../run.ts';
import { headlineOf, inWords } from '../view/headline.ts';
import { plain } from '../view/plain.ts';
import { nameOf, startOf } from '../view/run-name.ts';
import { TRAITS, type Trait } from '../view/traits.ts';

/** Returns false when it has not done what it is for, and has said so. */
export type Command = (loop: Loop, target: unknown) => unknown;
export type Commands = Record<string, Command>;

/** What a caller already knows, so that the command need not ask. A node of the tree is one. */
const Target = z.object({ runId: z.string(), text: z.string(), savepoint: z.int() }).partial().catch({});
type Target = z.infer<typeof Target>;

const NONE: Record<Trait, string> = {
  stored: 'This workspace has no runs yet.',
  live: 'No run is live.',
  asking: 'No run is asking anything.',
  waiting: 'No run is waiting out a limit.',
  ended: 'No run has ended that was not discarded.',
  resumable: 'No run is waiting to be resumed.',
  unfinished: 'No run is under way or can be resumed.',
  planned: 'No run has a plan yet.',
  changed: 'No run has changed anything yet.',
  rewindable: 'No run has ended with steps to unwind.',
  takeable: 'No run has ended with changes to take.',
  tryable: 'No run has a worktree.',
};

/** A command on one run: the one that it was invoked on, else the only one with the trait, else the user's pick. */
export function onRun(trait: Trait, act: (run: Run, loop: Loop, target: Target) => unknown): Command {
  return async (loop, given) => {
    const target = Target.parse(typeof given === 'string' ? { runId: given } : given);
    const run = target.runId === undefined ? await chooseRun(loop, trait) : loop.runs.get(target.runId);
    if (!run) throw new LoopError('input', 'That run is no longer stored.');
    const outcome = await act(run, loop, target);
    await run.refresh();
    return outcome;
  };
}

async function chooseRun({ runs }: Loop, trait: Trait): Promise<Run> {
  const [first, ...others] = runs.all
    .filter(({ state }) => TRAITS[trait](state))
    .toSorted((one, other) => Number(other === runs.current) - Number(one === runs.current));
  if (!first) throw new LoopError('input', NONE[trait]);
  if (others.length === 0) return first;
  const items = [first, ...others].map((run) => {
    const headline = headlineOf(run.state);
    return {
      run,
      label: `$(${headline.icon}) ${plain(nameOf(run.state, 60))}`,
      description: inWords(headline),
      detail: startOf(run.state, vscode.env.language) + whichCheckout(run.folder.checkout),
    };
  });
  return (await pick('Which run?', items)).run;
}
