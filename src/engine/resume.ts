import { parseFlags } from '../config/settings.ts';
import { withFeedback } from '../core/advance.ts';
import { LoopError } from '../core/errors.ts';
import { withNote } from '../core/notes.ts';
import { reopened, withSettings } from '../core/resuming.ts';
import type { RunState } from '../core/state.ts';
import { takeLock } from '../store/lock.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { LOOP_FOLDER } from '../system/paths.ts';
import { claimBranch } from '../workspace/branches.ts';
import { Repository } from '../workspace/repository.ts';
import { Agents } from './agents.ts';
import type { RunHandle } from './handle.ts';
import type { Host } from './host.ts';
import { own } from './owner.ts';
import { placesOf } from './places.ts';
import { userChecks } from './project.ts';
import { redactor } from './run-log.ts';
import { MAX_GOAL } from './start.ts';
import { refuseIfDiscarded } from './stored.ts';

/** Takes up a stored run with its own settings, but for those that the host's flags change. */
export function resumeRun(host: Host, folder: RunFolder): Promise<RunHandle> {
  return takeUp(host, folder, (state) => {
    if (state.ending?.cause === 'complete')
      throw new LoopError('input', `Run ${state.runId} is complete. To ask for more, continue it with feedback.`);
    return state;
  });
}

/** Asks for more of a run that has ended. What is asked may change the requirements, so it goes to design. */
export function continueRun(host: Host, folder: RunFolder, feedback: string): Promise<RunHandle> {
  if (!feedback.trim() || feedback.length > MAX_GOAL)
    throw new LoopError('input', 'Feedback needs 1 to 50,000 characters.');
  return takeUp(host, folder, async (state) => {
    const text = await redactor(host.key)(feedback.trim());
    const guided = withNote(state, { kind: 'guidance', text });
    // Comments on a plan that was only asked for get another plan, and no more.
    if (state.ending?.cause === 'plan-only')
      return { ...guided, ending: null, comments: text, step: 'design', serial: state.serial + 1 };
    // A step that was killed has its half-done work in the worktree, and is finished first.
    const isMidway = !state.parked && (state.step === 'tests' || state.step === 'implement');
    if (!state.design || isMidway) return guided;
    return { ...withFeedback(state, text), step: 'design', serial: state.serial + 1 };
  });
}

/** Becomes the owner of a stored run, after `change` has had its way with the state. */
async function takeUp(
  host: Host,
  folder: RunFolder,
  change: (state: RunState) => RunState | Promise<RunState>,
): Promise<RunHandle> {
  const flags = parseFlags(host.flags);
  const repository = await Repository.open(folder.checkout, folder.runId);
  // Its settings name commands to run, so a run that came with a clone is not this user's.
  if (await repository.isTracked(`${LOOP_FOLDER}/runs/${folder.runId}`)) {
    throw new LoopError('input', `Run ${folder.runId} is committed to the repository, so Loop will not run it.`);
  }
  const lock = await takeLock(folder);
  let agents: Agents | undefined;
  try {
    const stored = folder.load();
    refuseIfDiscarded(stored);
    const configured = withSettings(
      { ...stored, worktree: placesOf(folder, stored).worktree },
      flags,
      userChecks(flags.verify ?? []),
    );
    agents = new Agents(host.key, configured.settings);
    await agents.check();
    const changed = await change(configured);
    const state = reopened({ ...changed, branch: await claimBranch(repository, changed.goal, changed.head.commit) });
    folder.save(state);
    return own({ folder, lock, repository, agents, state, isResumed: true }, host);
  } catch (error) {
    lock.release();
    await agents?.cursor.dispose();
    throw error;
  }
}
