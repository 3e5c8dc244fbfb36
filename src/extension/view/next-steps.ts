import type { Cause } from '../../core/halt.ts';
import type { RunState } from '../../core/state.ts';
import type { SidebarCommand } from '../protocol.ts';
import { isTaken, TRAITS, type Trait } from './traits.ts';

type Next = [advice: string, ...steps: SidebarCommand[]];

const AFTER: Record<Cause, Next> = {
  complete: ['', 'diff', 'apply', 'merge'],
  cycles: ['Resume with more cycles, or tell the agent what to try.', 'resume', 'continue'],
  designs: ['Resume with more design calls, or tell the agent what to try.', 'resume', 'continue'],
  stalled: ['Tell the agent what to try, or resume with a stronger model.', 'continue', 'resumeWithModel'],
  'gave-up': ['Supply what the agent lacked, then continue.', 'continue'],
  'cannot-run': ['Correct the setup, copy or verify setting, then resume.', 'openSettings', 'resume'],
  budget: ['Resume to give it a higher one.', 'resume'],
  unreadable: ['Try the step again, perhaps with another model.', 'resume', 'resumeWithModel'],
  'agent-failed': ['Run the doctor, then resume.', 'doctor', 'resume'],
  error: ['Remove the cause, then resume.', 'resume', 'doctor'],
  auth: ['', 'login', 'setApiKey', 'resume'],
  'max-wait': ['Resume when the limit has lifted, or with another model.', 'resume', 'resumeWithModel'],
  'plan-only': ['Nothing has been changed. Resume carries the plan out.', 'openPlan', 'resume'],
  'wind-down': ['', 'resume'],
  unanswered: ['Resume to be asked again.', 'resume'],
  'disk-full': ['Free some space, then resume.', 'resume'],
  rewound: ['', 'resume'],
  interrupted: ['No finished step is repeated.', 'resume'],
  stopped: ['', 'resume'],
};

const NEEDS: Partial<Record<SidebarCommand, Trait>> = {
  diff: 'changed',
  apply: 'takeable',
  merge: 'takeable',
  discard: 'ended',
  openWorktree: 'tryable',
  openTerminal: 'tryable',
};

/** What the user can do about a run now: `steps` are buttons, and `tools` are smaller. */
export function nextStepsOf(state: RunState): { advice: string; steps: SidebarCommand[]; tools: SidebarCommand[] } {
  const [advice, ...steps] = nextOf(state);
  const tools: SidebarCommand[] = state.ending
    ? ['openReport', 'openTerminal', 'openWorktree', 'discard']
    : ['background', 'windDown', 'stop'];
  const applies = (name: SidebarCommand): boolean => TRAITS[NEEDS[name] ?? 'stored'](state);
  return { advice, steps: steps.filter(applies), tools: tools.filter(applies) };
}

function nextOf(state: RunState): Next {
  if (!state.ending) return state.wait ? ['', 'retry'] : [''];
  if (!state.taken || !isTaken(state)) return AFTER[state.ending.cause];
  const outcomes = { applied: 'Applied to your files.', merged: 'Merged into your branch.', discarded: '' };
  return [outcomes[state.taken.how], 'newGoal', 'diff'];
}
