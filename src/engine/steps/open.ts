import { restoreOverlay } from '../../agents/overlay.ts';
import type { RunState, Snapshot } from '../../core/state.ts';
import { listSome } from '../../core/text.ts';
import { endStrays } from '../../system/process-tree.ts';
import { undoEndedSetups } from '../../workspace/setup-guard.ts';
import type { Bench } from '../bench.ts';
import { isTrustedAgent, trustAgent, UNGATED, ungatedAgents } from '../trust.ts';
import { commitUserEdits, setAside } from '../user-edits.ts';
import { requireConsent } from './approvals.ts';

/** Clears what a dead owner left, and makes or repairs the worktree. */
export async function open(bench: Bench, state: RunState): Promise<Snapshot> {
  const { run, worktree } = bench;
  if (run.isResumed) {
    await endStrays(state.runId);
    await restoreOverlay(run.places.scratch);
    const undone = await undoEndedSetups(run.repository);
    if (undone.length > 0)
      await run.find('notice', `Loop undid what setup wrote to your repository: ${listSome(undone)}`);
  } else {
    for (const { text } of state.findings) run.log('warning', text);
  }
  await confirmAgents(bench, state);
  await Promise.all([worktree.ensure(state.head), bench.lookAtUserCheckout()]);
  if (state.parked) {
    const head = await commitUserEdits(run.repository, worktree.checkout, state);
    bench.isSettled = true;
    return head;
  }

  // A killed agent's half-done work stays for the next call. Anything else is what a check left.
  const holdsWork = state.step === 'tests' || state.step === 'implement';
  if (run.isResumed && !holdsWork) {
    const aside = await setAside(run.repository, worktree.checkout, state);
    if (aside) await run.find('notice', aside);
    await worktree.moveTo(state.head);
  }
  bench.isSettled = !holdsWork;
  return state.head;
}

/** No hook covers a command-line agent, so the user agrees to each one once. */
async function confirmAgents({ run }: Bench, { settings }: RunState): Promise<void> {
  for (const agent of ungatedAgents(settings)) {
    if (!isTrustedAgent(run.folder.checkout, agent)) {
      const subject = { kind: 'commands' as const, commands: [await run.redact(agent)] };
      const question = 'Use this agent, which the gates do not cover?';
      await requireConsent(run, { gate: 'G4', question, reason: UNGATED, subject });
      trustAgent(run.folder.checkout, agent);
    }
    await run.find('notice', `The agent \`${agent}\` is used. ${UNGATED}`);
  }
}
