import * as vscode from 'vscode';
import { LoopError } from '../../core/errors.ts';
import { savepointLabel } from '../../core/summary.ts';
import { plural } from '../../core/text.ts';
import { crashedRuns, discardRun, resetRun } from '../../engine/cleanup.ts';
import { applyRun, mergeRun } from '../../engine/result.ts';
import { unwindRun } from '../../engine/unwind.ts';
import { savepointsOf } from '../../store/savepoints.ts';
import { openCheckouts } from '../folders.ts';
import { confirm, execute, notify, pick, whileShowing } from '../messages.ts';
import type { Run } from '../run.ts';
import { plain } from '../view/plain.ts';
import { nameOf } from '../view/run-name.ts';
import { type Commands, onRun } from './command.ts';

const UNVERIFIED = 'The run is not complete, so this work is not verified.';

const SOURCE_CONTROL = { 'Open Source Control': () => vscode.commands.executeCommand('workbench.view.scm') };

export const TAKING: Commands = {
  apply: onRun('takeable', async (run) => {
    if (!isComplete(run)) await confirm('Apply unfinished work to your files?', about(run, UNVERIFIED), 'Apply');
    notify('info', await whileShowing('applying', () => applyRun(run.folder)), SOURCE_CONTROL);
  }),
  merge: onRun('takeable', async (run) => {
    const effect = isComplete(run) ? 'Its commits are added to the branch that you have checked out.' : UNVERIFIED;
    await confirm('Merge this run into your branch?', about(run, effect), 'Merge');
    notify('info', await whileShowing('merging', () => mergeRun(run.folder)), SOURCE_CONTROL);
  }),
  discard: onRun('ended', async (run) => {
    const effect = 'Its branch, worktree and transcripts are removed. Its commits stay under refs/loop/.';
    await confirm('Discard this run?', about(run, effect), 'Discard');
    notify('info', await whileShowing('discarding', () => discardRun(run.folder)));
  }),
  unwind: onRun('rewindable', async (run, loop, { savepoint }) => {
    const id = savepoint ?? (await pickSavepoint(run));
    await confirm(
      `Unwind to savepoint ${id}?`,
      about(run, 'Its code and its state go back together. This can be undone.'),
      'Unwind',
    );
    const unwindTo = (target: number): ReturnType<typeof unwindRun> =>
      whileShowing('unwinding', () => unwindRun(run.folder, target));
    const { undo, aside = '' } = await unwindTo(id);
    notify('info', `Rewound to savepoint ${id}. ${aside}`, {
      Resume: () => execute('resume', run.id),
      Undo: () =>
        loop.attempt(async () => notify('info', `The unwind is undone. ${(await unwindTo(undo)).aside ?? ''}`)),
    });
  }),
  async reset() {
    const folders = (await Promise.all(openCheckouts().map(crashedRuns))).flat();
    if (folders.length === 0) return notify('info', 'No crash has left anything to clear.');
    const runs = plural(folders.length, 'interrupted run');
    await confirm(
      `Clear the leftovers of ${runs}?`,
      'Their processes are ended and their hook files removed. No work is lost.',
      'Clear',
    );
    for (const folder of folders) await resetRun(folder);
    notify('info', `Cleared the leftovers of ${runs}. Each can be resumed.`);
  },
};

function isComplete({ state }: Run): boolean {
  return state.ending?.cause === 'complete';
}

function about({ state }: Run, effect: string): string {
  return `${nameOf(state, 200)}\n\n${effect}`;
}

async function pickSavepoint({ folder }: Run): Promise<number> {
  const items = savepointsOf(folder).map(({ id, state }) => ({
    id,
    label: `$(git-commit) ${id}: ${savepointLabel(state)}`,
    description: plain(state.head.commit).slice(0, 7),
  }));
  if (items.length === 0) throw new LoopError('input', 'This run has no savepoints yet.');
  return (await pick('Unwind to which savepoint?', items.toReversed())).id;
}
