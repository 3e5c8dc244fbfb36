import { join } from 'node:path';
import type { Flags } from '../../config/settings.ts';
import { LoopError } from '../../core/errors.ts';
import { spentBudgets } from '../../core/spending.ts';
import { withAgents } from '../../engine/agents.ts';
import { sendToBackground } from '../../engine/background.ts';
import type { RunHandle } from '../../engine/handle.ts';
import type { Host } from '../../engine/host.ts';
import { settingsFor } from '../../engine/project.ts';
import { updateRun } from '../../engine/result.ts';
import { continueRun, resumeRun } from '../../engine/resume.ts';
import type { Loop } from '../loop.ts';
import { askFor, notify, whileShowing } from '../messages.ts';
import type { Run } from '../run.ts';
import { type Cap, objectionTo, reachedCaps } from '../view/caps.ts';
import { pickModel } from './account.ts';
import { type Commands, onRun } from './command.ts';
import { takeOn } from './starting.ts';

const WHICH_MODEL = 'Resume with which model?';

export const RESUMING: Commands = {
  resume: onRun('resumable', async (run, loop) => resume(loop, run, await remedyFor(loop, run))),
  resumeWithModel: onRun('resumable', async (run, loop) => {
    const model = await pickModel(await hostOf(loop, run), WHICH_MODEL);
    return resume(loop, run, { model, ...(await remedyFor(loop, run)) });
  }),
  continue: onRun('ended', async (run, loop, { text }) => {
    const flags = await raised(spentBudgets(run.state));
    const feedback = text ?? (await askFor({ title: 'Loop: Continue', prompt: 'What should change?' }));
    return takeUp(loop, run, flags, (host) => continueRun(host, run.folder, feedback));
  }),
  update: onRun('takeable', async (run, loop) => {
    const hasMoved = await whileShowing('updating', async () => {
      // A verified run is not given up unless it can be verified again.
      await withAgents(await loop.hosts.key(), run.state.settings, (agents) => agents.check());
      return updateRun(run.folder);
    });
    return hasMoved ? resume(loop, run, {}) : notify('info', 'The run is up to date with your checkout.');
  }),
  background: onRun('unfinished', async (run, loop) => {
    // Only Resume asks for a higher limit. Without one, the run would end again at once and unseen.
    if (run.state.ending && reachedCaps(run.state).length > 0 && !(await resume(loop, run, await remedyFor(loop, run))))
      return false;
    run.intend('moving');
    try {
      await whileShowing('moving to the background', async () => sendToBackground(run.folder, await loop.hosts.key()));
      await run.refresh();
    } finally {
      run.intend(undefined);
    }
    return notify('info', 'The run goes on in the background, also when the editor is closed.');
  }),
};

function resume(loop: Loop, run: Run, flags: Flags): Promise<boolean> {
  return takeUp(loop, run, flags, (host) => resumeRun(host, run.folder));
}

/** After a fix such as a new key, it goes on without asking anything again. */
function takeUp(loop: Loop, run: Run, flags: Flags, begin: (host: Host) => Promise<RunHandle>): Promise<boolean> {
  return loop.attempt(async () => {
    const host = await hostOf(loop, run, flags);
    try {
      return await takeOn(loop, 'resuming', () => begin(host));
    } catch (error) {
      if (!(error instanceof LoopError && error.fix === 'model')) throw error;
      // A run keeps its own model, so the setting for new runs would not help.
      const withAnother = async (): Promise<boolean> =>
        takeUp(loop, run, { ...flags, model: await pickModel(host, WHICH_MODEL) }, begin);
      notify('error', error.message, { 'Choose Model': () => loop.attempt(withAnother) });
      return false;
    }
  });
}

function hostOf(loop: Loop, { folder, state }: Run, flags?: Flags): Promise<Host> {
  return loop.hosts.at(join(folder.checkout, state.folder), flags);
}

/** What must change, so that the run does not end at once for the same cause. */
async function remedyFor(loop: Loop, run: Run): Promise<Flags> {
  const flags = await raised(reachedCaps(run.state));
  if (run.state.ending?.cause !== 'cannot-run') return flags;
  const { verify, setup, copy } = settingsFor(await hostOf(loop, run)).settings;
  const given = Object.entries({ verify, setup, copy }).filter(([, list]) => list.length > 0);
  return { ...flags, ...Object.fromEntries(given) };
}

async function raised(caps: Cap[]): Promise<Flags> {
  const flags: Flags = {};
  for (const cap of caps) {
    const limit = await askFor({
      title: 'Loop: Raise the Limit',
      prompt: `How many ${cap.unit} may the run use in all?`,
      value: String(Math.ceil(2 * cap.used)),
      validateInput: (text) => objectionTo(text, cap),
    });
    flags[cap.key] = String(Number(limit));
  }
  return flags;
}
