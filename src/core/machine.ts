import { assign, fromPromise, type PromiseActorLogic, setup } from 'xstate';
import * as advance from './advance.ts';
import { codeOf, LoopError, messageOf } from './errors.ts';
import { type Cause, type Ending, Halt } from './halt.ts';
import { isBlocking, openIssues } from './issues.ts';
import { type Note, withNote } from './notes.ts';
import { afterCycle, hasCyclesLeft } from './routing.ts';
import { hasConverged, isApproved, isFailing, needsTests, nextTasks } from './standing.ts';
import type { RunState } from './state.ts';
import { type Phase, STEPS, type Step } from './steps.ts';
import type { Work } from './work.ts';

/** The whole loop: for each step, the phases that it shows and where the run goes next. The first true guard wins. */
const LOOP: Record<Step, { phases: Phase[]; next: [...[Guard, Step][], Step | 'ended'] }> = {
  prepare: { phases: [], next: [['hasDesign', 'approvePlan'], 'design'] },
  design: { phases: ['requirements', 'direction', 'solution', 'plan'], next: ['approvePlan'] },
  approvePlan: { phases: [], next: [['planSentBack', 'design'], 'equip'] },
  equip: { phases: [], next: [['rechecking', 'prove'], ['needsTests', 'tests'], 'implement'] },
  tests: { phases: ['test plan', 'write tests'], next: ['prove'] },
  prove: {
    phases: ['write tests'],
    next: [['rechecking', 'check'], ['needsTests', 'tests'], ['disputeSettled', 'check'], 'implement'],
  },
  implement: { phases: ['implement'], next: [['disputed', 'tests'], ['tasksRemain', 'implement'], 'check'] },
  check: {
    phases: ['run tests'],
    next: [['failsAfterDispute', 'implement'], ['failing', 'route'], ['approved', 'verify'], 'review'],
  },
  review: { phases: ['review', 'audit'], next: [['wantsRepair', 'route'], 'verify'] },
  route: { phases: [], next: [['routedToRevert', 'revert'], ['routedToDesign', 'design'], 'implement'] },
  revert: { phases: [], next: ['verify'] },
  verify: { phases: ['verify'], next: [['failing', 'route'], 'verify'] },
  approveResult: { phases: [], next: [['resultSentBack', 'implement'], ['converged', 'handOver'], 'verify'] },
  handOver: { phases: [], next: ['ended'] },
};

const GUARDS = {
  hasDesign: (state) => state.design !== null,
  planSentBack: (state) => state.comments !== null,
  resultSentBack: (state) => openIssues(state, 'user').length > 0,
  rechecking: (state) => state.rechecking,
  needsTests,
  disputed: (state) => state.dispute !== null,
  // The code may be right already, so the checks go first. If it is not, the repair costs no cycle.
  disputeSettled: (state) => state.dispute !== null && nextTasks(state).length === 0,
  failsAfterDispute: (state) => state.dispute !== null && isFailing(state),
  tasksRemain: (state) => nextTasks(state).length > 0,
  failing: isFailing,
  approved: isApproved,
  converged: hasConverged,
  // P2s never block, but those of the first review get one repair.
  wantsRepair: (state) =>
    openIssues(state, 'review').some((issue) => isBlocking(issue) || (state.reviews === 1 && hasCyclesLeft(state))),
  routedToRevert: (state) => state.passes.at(-1)?.route === 'revert',
  routedToDesign: (state) => state.passes.at(-1)?.route === 'design',
} satisfies Record<string, (state: RunState) => boolean>;
type Guard = keyof typeof GUARDS;

/** Ways in which a repair of P2s can fail without costing the run its clean commit. */
const SURVIVABLE: Cause[] = ['gave-up', 'unreadable', 'agent-failed', 'budget'];

export type MachineEvent = { type: 'note'; note: Note } | { type: 'phase'; phase: Phase };
type Change = (state: RunState) => RunState;

/** The machine for one run. Its input is a saved or a new state: both start at `state.step`. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- Only xstate can spell it.
export function createRunMachine(work: Work) {
  const actors: Record<Step | 'open', PromiseActorLogic<Change, RunState>> = {
    open: actor(work.open, advance.afterOpen),
    prepare: actor(work.prepare, advance.afterPrepare),
    design: actor(work.design, advance.afterDesign),
    approvePlan: actor(work.approvePlan, advance.afterPlanApproval),
    equip: actor(work.equip, advance.afterEquip),
    tests: actor(work.tests, advance.afterTests),
    prove: actor(work.prove, advance.afterProve),
    implement: actor(work.implement, advance.afterImplement),
    check: actor(work.check, advance.afterCheck),
    review: actor(work.review, advance.afterReview),
    route: actor(() => Promise.resolve(), afterCycle),
    revert: actor(work.revert, advance.afterRevert),
    verify: actor(work.verify, advance.afterVerify),
    approveResult: actor(work.approveResult, advance.afterResultApproval),
    handOver: actor(work.handOver, advance.afterHandOver),
  };
  const machine = setup({
    types: { context: {} as RunState, input: {} as RunState, events: {} as MachineEvent },
    actors,
    guards: {
      holds: ({ context }, guard: Guard) => GUARDS[guard](context),
      isAt: ({ context }, step: Step) => context.step === step,
      hasEnded: ({ context }) => context.ending !== null,
    },
    actions: {
      enter: assign((_, step: Step) => ({ step })),
      show: assign(({ context }, phase: Phase | null) => withPhase(context, phase)),
    },
  });

  // oxlint-disable-next-line typescript/explicit-function-return-type -- As above.
  const stateOf = (step: Step) => {
    const { phases, next } = LOOP[step];
    const shown = phases.length > 0 ? phases : [null];
    const phaseStates = shown.map((phase, index) => {
      const later = phases.slice(index + 1).map((target) => ({
        guard: ({ event }: { event: MachineEvent }) => event.type === 'phase' && event.phase === target,
        target,
      }));
      return [phase ?? 'busy', { entry: { type: 'show', params: phase }, on: { phase: later } }] as const;
    });
    return machine.createStateConfig({
      entry: { type: 'enter', params: step },
      always: step === 'verify' ? { guard: { type: 'holds', params: 'converged' }, target: '#approveResult' } : [],
      id: step,
      initial: phases[0] ?? 'busy',
      invoke: {
        src: step,
        input: ({ context }: { context: RunState }) => context,
        onDone: { target: '.done', actions: assign(({ context, event }) => finished(event.output(context))) },
        onError: [
          { guard: ({ context, event }) => survives(context, event.error), target: '#revert' },
          { target: '#ended', actions: assign(({ event }) => ({ ending: endingOf(event.error) })) },
        ],
      },
      states: { ...Object.fromEntries(phaseStates), done: { type: 'final' } },
      onDone: [
        { guard: 'hasEnded', target: '#ended' },
        ...next.map((way) =>
          typeof way === 'string'
            ? { target: `#${way}`, reenter: true }
            : { guard: { type: 'holds', params: way[0] } as const, target: `#${way[1]}`, reenter: true },
        ),
      ],
    });
  };

  return machine.createMachine({
    id: 'loop',
    context: ({ input }) => input,
    initial: 'open',
    on: { note: { actions: assign(({ context, event }) => withNote(context, event.note)) } },
    states: {
      open: {
        invoke: {
          src: 'open',
          input: ({ context }) => context,
          onDone: { target: 'opened', actions: assign(({ context, event }) => event.output(context)) },
          onError: { target: 'ended', actions: assign(({ event }) => ({ ending: endingOf(event.error) })) },
        },
      },
      opened: { always: STEPS.map((step) => ({ guard: { type: 'isAt', params: step }, target: step })) },
      ...Object.fromEntries(STEPS.map((step) => [step, stateOf(step)])),
      ended: { id: 'ended', type: 'final', entry: [{ type: 'show', params: null }, assign({ asks: [], wait: null })] },
    },
  });
}

/** Pairs a step's work with the pure function that takes its result into whatever the state is by then. */
function actor<Result>(
  work: (state: RunState) => Promise<Result>,
  after: (state: RunState, result: Result) => RunState,
): PromiseActorLogic<Change, RunState> {
  return fromPromise(async ({ input }) => {
    const result = await work(input);
    return (state) => after(state, result);
  });
}

function finished(state: RunState): RunState {
  return { ...state, serial: state.serial + 1 };
}

function withPhase(state: RunState, phase: Phase | null): RunState {
  const last = state.timeline.at(-1);
  if (last?.phase === phase && last.cycle === state.cycle) return state;
  return { ...state, timeline: [...state.timeline, { phase, cycle: state.cycle, at: Date.now() }] };
}

function survives(state: RunState, error: unknown): boolean {
  return state.fallback !== null && state.step !== 'revert' && SURVIVABLE.includes(endingOf(error).cause);
}

export function endingOf(error: unknown): Ending {
  if (error instanceof Halt) return error.ending;
  const reason = messageOf(error);
  if (['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? ''))
    return {
      cause: 'disk-full',
      reason: reason.startsWith('The disk is full') ? reason : `The disk is full: ${reason}`,
    };
  return { cause: error instanceof LoopError && error.kind === 'auth' ? 'auth' : 'error', reason };
}
