import * as z from 'zod';
import { Ask } from './ask.ts';
import { Spec } from './brief.ts';
import { Check, CheckResult, Setup } from './check.ts';
import { Ending } from './halt.ts';
import { Settings } from './settings.ts';
import { AGENT_STEPS, PHASES, STEPS } from './steps.ts';

const strings = z.array(z.string());

export const Snapshot = z.object({ commit: z.string(), tree: z.string() });
export type Snapshot = z.infer<typeof Snapshot>;

export const Criterion = z.object({
  id: z.string(),
  text: z.string(),
  proof: z.enum(['new-test', 'existing-check', 'review']),
});
export type Criterion = z.infer<typeof Criterion>;

export const Task = z.object({ id: z.string(), title: z.string(), files: strings });
export type Task = z.infer<typeof Task>;

export const Design = z.object({
  summary: z.string(),
  solution: z.string(),
  criteria: z.array(Criterion),
  /** In dependency order. */
  tasks: z.array(Task),
  setup: strings,
  checks: strings,
  /** Found checks that `checks` stand in for. */
  replaces: strings,
  questions: z.array(z.object({ question: z.string(), assumption: z.string() })),
});
export type Design = z.infer<typeof Design>;

/** A command that Loop ran on a recorded tree: the only kind of evidence. `log` is a path in the run's folder. */
export const CheckRun = CheckResult.extend({ tree: z.string(), log: z.string() });
export type CheckRun = z.infer<typeof CheckRun>;

export const Proof = z.object({
  criteria: strings,
  command: z.string(),
  files: strings,
  /** The tests that belong to these criteria, when the command runs others too. */
  names: strings,
  /** The run without the implementation. A `guard` passed even so; a `void` one shows nothing either way. */
  before: z.object({ run: CheckRun, as: z.enum(['red', 'guard', 'void']), failing: strings }).nullable(),
});
export type Proof = z.infer<typeof Proof>;

export const Judged = z.object({
  run: CheckRun,
  role: z.enum(['setup', 'proof', 'user', 'found', 'design']),
  /** `tolerated`: no worse than at the baseline. `flaky`: it failed, then passed, and need not be steady. */
  as: z.enum(['green', 'flaky', 'tolerated', 'red']),
  /** The cause, to follow the command in a sentence. Empty when green. */
  why: z.string(),
});
export type Judged = z.infer<typeof Judged>;

export const Round = z.object({
  where: z.enum(['worktree', 'clean']),
  /** What was checked out. For a plan file's clean rounds, that is the head with its boxes ticked. */
  at: Snapshot,
  results: z.array(Judged),
});
export type Round = z.infer<typeof Round>;

export const Issue = z.object({
  id: z.string(),
  source: z.enum(['check', 'audit', 'review', 'user']),
  /** What it is about, by which it is known again: a command, a path, or the reviewer's words. */
  subject: z.string(),
  /** Equal for equal failures, whatever their timings and temporary paths. */
  signature: z.string(),
  severity: z.enum(['P0', 'P1', 'P2']),
  level: z.enum(['design', 'implementation']),
  description: z.string(),
  files: strings,
  repairs: z.int(),
  open: z.boolean(),
});
export type Issue = z.infer<typeof Issue>;

const Review = z.object({
  tree: z.string(),
  summary: z.string(),
  criteria: z.array(z.object({ id: z.string(), met: z.boolean(), evidence: z.string() })),
});

/** A fact for the reviewer and the report. `guarded` is an edit to a test or its configuration. */
export const Finding = z.object({
  kind: z.enum(['A1', 'A2', 'A3', 'A5', 'guarded', 'flaky', 'dispute', 'plan', 'dependency', 'denial', 'notice']),
  text: z.string(),
});
export type Finding = z.infer<typeof Finding>;

/** How a cycle ended. */
export const Pass = z.object({
  cycle: z.int(),
  tree: z.string(),
  failures: z.string(),
  /** Failing tests, or failing commands where tests cannot be counted. */
  failing: z.int(),
  openIssues: z.int(),
  summary: z.string(),
  route: z.enum(['design', 'implement', 'revert']),
});
export type Pass = z.infer<typeof Pass>;

/** What is known about one head, and is worthless for any other. */
const Standing = z.object({
  head: Snapshot,
  rounds: z.array(Round),
  review: Review.nullable(),
  issues: z.array(Issue),
  findings: z.array(Finding),
});

export const Source = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('goal') }),
  /** `path` is from the checkout's top, or null for a file that is not part of the repository. */
  z.object({ kind: z.literal('spec'), path: z.string().nullable(), spec: Spec }),
  z.object({
    kind: z.literal('plan'),
    path: z.string().nullable(),
    tasks: z.array(Task.extend({ detail: z.string() })),
  }),
]);
export type Source = z.infer<typeof Source>;

export const FORMAT_VERSION = 1;

/** The machine's context, and all of `state.json`. Paths of files are from the worktree's top. */
export const RunState = Standing.extend({
  version: z.literal(FORMAT_VERSION),
  runId: z.string(),
  goal: z.string(),
  source: Source,
  /** Names of files in the run's `attachments` folder. */
  attachments: strings,
  planOnly: z.boolean(),
  settings: Settings,
  /** The agent's working folder, from the worktree's top. */
  folder: z.string(),
  branch: z.string(),
  worktree: z.string(),
  /** The user's HEAD at the start, and that with their uncommitted work. */
  origin: z.string().nullable(),
  base: Snapshot,
  startedAt: z.number(),

  step: z.enum(STEPS),
  /** Counts finished steps, and so gives each its id. */
  serial: z.int(),
  ending: Ending.nullable(),
  /** The last owner left the worktree at `head`, so whatever differs there now is the user's doing. */
  parked: z.boolean(),
  /** The work is done, and only its evidence is to be gathered again. */
  rechecking: z.boolean(),
  /** A null phase is time outside the eleven: preparing, asking, or not running at all. */
  timeline: z.array(z.object({ phase: z.enum(PHASES).nullable(), cycle: z.int(), at: z.number() })),

  setup: Setup.extend({ added: strings }),
  checks: z.array(Check),
  baseline: z.array(CheckRun),
  /** The setup command that failed on the base. */
  setupFailure: CheckRun.nullable(),
  /** Files, and folders with a closing slash, that setup and checks write. New ones reach no commit. */
  leftovers: strings,

  design: Design.nullable(),
  designs: z.int(),
  /** The user's comments on a plan, for the next design call. */
  comments: z.string().nullable(),
  done: z.array(z.object({ id: z.string(), title: z.string(), summary: z.string() })),
  /** What the latest implement call said that it did. */
  lastSummary: z.string(),
  /** Digests of file contents that an implement call replaced, to notice when one comes back. */
  replaced: strings,

  proofs: z.array(Proof),
  frozen: strings,
  /** The names of the proof tests in each file that holds code too. */
  inline: z.record(z.string(), strings),
  /** The base with the tests and nothing of the implementation. */
  redBase: Snapshot.nullable(),
  /** Tests calls for the present design or dispute, and what the next one must mend. */
  testCalls: z.int(),
  testFaults: strings,
  dispute: z.object({ subject: z.string(), reason: z.string(), ruling: z.string().nullable() }).nullable(),
  disputes: z.int(),

  cycle: z.int(),
  passes: z.array(Pass),
  /** Progress is judged from this cycle on. */
  freshFrom: z.int(),
  /** What was used before the user last continued the run, which gives it its caps anew. */
  usedBefore: z.object({ cycles: z.int(), designs: z.int() }),
  /** Steps up the model ladder. */
  rung: z.int(),
  reviews: z.int(),
  /** While P2s are being repaired: the clean standing to go back to if that fails. */
  fallback: Standing.nullable(),

  spent: z.object({
    steps: z.record(z.enum(AGENT_STEPS), z.object({ calls: z.int(), tokens: z.int() })),
    cents: z.number(),
    /** Conversations whose cost is not known. */
    unpriced: z.int(),
    workMs: z.number(),
  }),
  asks: z.array(Ask),
  wait: z.object({ kind: z.enum(['rate', 'usage', 'retry']), reason: z.string(), until: z.number() }).nullable(),
  /** Digests of actions that the user allowed for the whole run. */
  allowed: strings,
  guidance: strings,
  /** What the user did with the result, and up to which commit. Null again once the run goes on. */
  taken: z.object({ how: z.enum(['applied', 'merged', 'discarded']), commit: z.string() }).nullable(),
  /** The last commit that the user took, however long ago. */
  delivered: z.string().nullable(),
});
export type RunState = z.infer<typeof RunState>;

type Given = 'runId' | 'goal' | 'source' | 'attachments' | 'planOnly' | 'settings' | 'startedAt';
type Placed = 'folder' | 'branch' | 'worktree' | 'origin' | 'base' | 'findings';

export function newRun(start: Pick<RunState, Given | Placed>): RunState {
  const unspent = { calls: 0, tokens: 0 };
  return {
    version: FORMAT_VERSION,
    ...start,
    head: start.base,
    rounds: [],
    review: null,
    issues: [],
    step: 'prepare',
    serial: 0,
    ending: null,
    parked: false,
    rechecking: false,
    timeline: [],
    setup: { source: 'lockfile', commands: [], added: [] },
    checks: [],
    baseline: [],
    setupFailure: null,
    leftovers: [],
    design: null,
    designs: 0,
    comments: null,
    done: [],
    lastSummary: '',
    replaced: [],
    proofs: [],
    frozen: [],
    inline: {},
    redBase: null,
    testCalls: 0,
    testFaults: [],
    dispute: null,
    disputes: 0,
    cycle: 1,
    passes: [],
    freshFrom: 1,
    usedBefore: { cycles: 0, designs: 0 },
    rung: 0,
    reviews: 0,
    fallback: null,
    spent: {
      steps: { design: unspent, tests: unspent, implement: unspent, review: unspent },
      cents: 0,
      unpriced: 0,
      workMs: 0,
    },
    asks: [],
    wait: null,
    allowed: [],
    guidance: [],
    taken: null,
    delivered: null,
  };
}
