// All that passes between the extension host and the sidebar. The sidebar imports only the types.
import * as z from 'zod';
import { Answer } from '../core/ask.ts';
import type { RunEvent } from '../core/event.ts';
import { type Gate, MODES, type Mode, type Phase } from '../core/steps.ts';

export type { Answer, Mode, RunEvent };

/** The parts of the view. Each travels in a message of its own: all of them at first, then those that change. */
export interface View {
  /** Live runs other than the one that is shown. */
  others: Some<{ id: string; goal: string; headline: Headline }>;
  ask: AskView | null;
  changes: Some<ChangeView> | null;
  page: RunView | StartView | { kind: 'no-folder' };
}

export type ToSidebar =
  /** `now` is the host's clock, which may be another machine's. */
  | { kind: 'view'; part: Partial<View>; now: number }
  | { kind: 'feed'; events: RunEvent[]; isWhole: boolean }
  /** What was typed under this name has been taken, so its box can be emptied. */
  | { kind: 'taken'; draft: string }
  | { kind: 'focus' };

/** The commands that the sidebar may run, less their prefix. */
const SidebarCommand = z.enum([
  'showRun',
  'stop',
  'windDown',
  'retry',
  'background',
  'resume',
  'resumeWithModel',
  'continue',
  'diff',
  'apply',
  'merge',
  'discard',
  'openWorktree',
  'openTerminal',
  'openPlan',
  'openReport',
  'showLog',
  'showQuestion',
  'newGoal',
  'runSpec',
  'runPlan',
  'login',
  'setApiKey',
  'doctor',
  'openSettings',
]);
export type SidebarCommand = z.infer<typeof SidebarCommand>;

const ofRun = { run: z.string() };

export const FromSidebar = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ready') }),
  z.object({ kind: z.literal('command'), name: SidebarCommand, run: z.string().optional() }),
  z.object({ kind: z.literal('open-folder') }),
  /** The user is typing a goal, so no run may take the form's place. */
  z.object({ kind: z.literal('composing') }),
  z.object({ kind: z.literal('folder'), index: z.int() }),
  z.object({ kind: z.literal('attach') }),
  z.object({ kind: z.literal('paste'), type: z.enum(['png', 'jpeg', 'gif', 'webp']), base64: z.string() }),
  z.object({ kind: z.literal('detach'), index: z.int() }),
  z.object({
    kind: z.literal('start'),
    goal: z.string(),
    /** Only what the user changed in the form. */
    flags: z.object({ mode: z.enum(MODES), model: z.string(), verify: z.array(z.string()) }).partial(),
  }),
  z.object({ kind: z.literal('answer'), ...ofRun, id: z.string(), answer: Answer }),
  z.object({ kind: z.enum(['steer', 'continue']), ...ofRun, text: z.string(), draft: z.string() }),
  /** A `record` lies in the run's folder, a `source` in its worktree, and a `change` in its commits. */
  z.object({ kind: z.literal('open'), ...ofRun, what: z.enum(['record', 'source', 'change']), path: z.string() }),
]);
export type FromSidebar = z.infer<typeof FromSidebar>;

/** The start of a list, and how many items are left out. */
export interface Some<Item> {
  items: Item[];
  more: number;
}

export type Tone = 'busy' | 'attention' | 'good' | 'bad' | 'neutral';

/** Where a run stands, in Loop's own words. `icon` names a codicon. */
export interface Headline {
  tone: Tone;
  icon: string;
  title: string;
  /** What a verdict is never shown without. */
  qualifier?: string;
}

export interface StartView {
  kind: 'start';
  account: 'checking' | 'signed-out' | 'ready';
  /** Why the settings or the account cannot be read. */
  problem: string | null;
  folders: string[];
  folder: number;
  mode: Mode;
  /** The setting; empty if there is none. */
  model: string;
  models: { id: string; name: string }[];
  /** Editable unless some had to be cut. */
  checks: { commands: string[]; areFound: boolean; areWhole: boolean };
  estimate: { text: string; basis: string } | null;
  attachments: string[];
  recentGoals: string[];
  isStarting: boolean;
}

export interface RunView {
  kind: 'run';
  id: string;
  goal: string;
  headline: Headline;
  /** What the headline means, or why the run waits or has ended. */
  explanation: string;
  advice: string;
  isLive: boolean;
  /** The question that is open. It travels apart, so for a moment the one at hand may be another run's. */
  askId: string | null;
  retryAt: number | null;
  /** The first is the next step. */
  steps: SidebarCommand[];
  tools: SidebarCommand[];
  takesFeedback: boolean;
  timeline: Timeline;
  criteria: Some<CriterionView> & { proven: number };
  tasks: Some<{ title: string; isDone: boolean }> & { done: number };
  checks: Some<CheckView>;
  issues: Some<{ severity: 'P0' | 'P1' | 'P2'; description: string; files: string[] }>;
  notes: Some<{ label: string; text: string }>;
  convergence: { clean: number; needed: number; cycles: { cycle: number; failing: number; issues: number }[] };
  /** Such as "4 calls · 1.2M tokens · cost unknown". */
  spent: string;
  facts: { label: string; value: string }[];
}

export interface Timeline {
  phases: {
    name: Phase;
    status: 'pending' | 'current' | 'done' | 'skipped' | 'halted';
    visits: number;
    /** Without the visit that began at `since` and goes on. */
    ms: number;
  }[];
  since: number | null;
  /** Ways back, between indexes of `phases`. */
  loops: { from: number; to: number; count: number }[];
}

export interface CriterionView {
  text: string;
  status: 'open' | 'red' | 'proven' | 'judged' | 'unmet';
  proof: 'new-test' | 'existing-check' | 'review';
  /** The logs of its two runs. */
  red?: string;
  green?: string;
  judgement?: string;
}

export interface CheckView {
  command: string;
  status: 'green' | 'flaky' | 'tolerated' | 'red';
  detail: string;
  log: string;
}

export interface ChangeView {
  path: string;
  status: 'added' | 'modified' | 'deleted';
  linesAdded: number;
  linesDeleted: number;
}

export interface AskView {
  id: string;
  gate: Gate;
  title: string;
  reason: string;
  deadline: number;
  /** How many more wait behind it. */
  queued: number;
  /** False if something had to be cut, which the user must then be able to read elsewhere. */
  isWhole: boolean;
  subject:
    | { kind: 'action' | 'commands'; text: string }
    | { kind: 'write'; path: string; diff: string }
    | { kind: 'result' }
    | {
        kind: 'plan';
        summary: string;
        lists: { title: string; items: { text: string; note: string }[] }[];
        questions: { question: string; assumption: string }[];
      };
}
