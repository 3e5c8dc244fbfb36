import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { createActor, toPromise } from 'xstate';
import { Halt } from '../../../src/core/halt.ts';
import { createRunMachine } from '../../../src/core/machine.ts';
import { RunState } from '../../../src/core/state.ts';
import { PHASES } from '../../../src/core/steps.ts';
import { verdictOf } from '../../../src/core/verdict.ts';
import { checkRun, snapshot, stateWith } from '../../rig/states.ts';

const MAX_TASKS = 6;
const CHECKS = [{ command: 'npm test', kind: 'test', origin: 'found' }];

/** Every step's work, with its outcome left to `pick`. The first choice is always the honest one. */
function arbitraryWork(pick, log) {
  const committed = (state) => ({
    head: pick([snapshot(`${state.serial}`), state.head, snapshot('seen'), snapshot('also seen')]),
    putBack: pick([[], [], [], [{ path: 'test/a.js', reason: 'Frozen.' }]]),
    findings: [],
  });
  const round = (state, where) => {
    const failing = pick([[], [], ['a'], ['b']]);
    const run = checkRun(failing.length > 0 ? 'failed' : 'passed', { passed: 1, failing }, { tree: state.head.tree });
    const judged = { run, as: failing.length > 0 ? 'red' : 'green', why: '' };
    log.push({ step: 'round', where, tree: state.head.tree, green: failing.length === 0 });
    return {
      where,
      at: state.head,
      results: [
        { ...judged, role: 'proof' },
        { ...judged, role: 'found' },
      ],
    };
  };
  const issue = (severity, level, description) => ({ id: '', severity, level, description, files: [] });
  const equipment = (state) => ({ setup: state.setup, checks: CHECKS, baseline: [], setupFailure: null });
  const steps = {
    open: (state) => state.head,
    prepare: equipment,
    design: () => ({
      criteria: [{ id: 'C1', text: pick(['One', 'Two']), proof: pick(['new-test', 'existing-check', 'review']) }],
      tasks: Array.from({ length: pick([1, 0, MAX_TASKS]) }, (_, n) => ({
        id: `T${n}`,
        title: pick(['Do', 'Redo']),
        files: [],
      })),
      summary: '',
      solution: '',
      setup: [],
      checks: [],
      replaces: [],
      questions: [],
    }),
    approvePlan: () => ({ comments: pick([null, null, null, 'Again']) }),
    equip: equipment,
    tests: (state) => ({
      ...committed(state),
      proofs: pick([[{ criteria: ['C1'], command: 'npm test', files: [], names: [], before: null }], []]),
      summary: '',
      frozen: [],
      inline: {},
      redBase: snapshot(`red ${state.serial}`),
      faults: pick([[], ['Lint']]),
    }),
    prove: (state) => ({
      proofs: state.proofs.map((proof) => ({
        ...proof,
        before: proof.before ?? { run: checkRun('failed'), as: pick(['red', 'guard', 'void']), failing: [] },
      })),
      faults: [],
    }),
    implement: (state) => ({
      ...committed(state),
      report: { summary: '', dispute: pick([undefined, undefined, { criterion: 'C1', file: '', reason: 'Wrong' }]) },
      replaced: [],
      found: [],
    }),
    check: (state) => state.rounds[0] ?? round(state, 'worktree'),
    review: (state) => {
      const met = pick([true, true, true, false]);
      const issues = pick([
        [],
        [issue('P2', 'design', `Nit ${state.serial}`)],
        [issue('P1', 'implementation', 'Bug')],
        [issue('P1', 'design', `Flaw ${state.serial}`)],
        [issue('P0', 'design', 'Wrong')],
      ]);
      log.push({
        step: 'judgement',
        tree: state.head.tree,
        clean: met && issues.every(({ severity }) => severity === 'P2'),
      });
      return { summary: '', criteria: [{ id: 'C1', met, evidence: '' }], issues };
    },
    revert: () => {},
    verify: (state) => round(state, 'clean'),
    approveResult: () => ({ comments: null }),
    handOver: (state) => state.head,
  };
  const failures = [
    new Halt('gave-up', 'No.'),
    new Halt('unreadable', 'What?'),
    new Halt('stopped', 'Stop.'),
    new Error('Oops'),
  ];
  const work = (step, act) => async (state) => {
    if (log.push({ step }) > 5000) throw new Error('endless');
    const failure = pick([...Array.from({ length: 150 }), ...failures]);
    if (failure) throw failure;
    return act(state);
  };
  return Object.fromEntries(Object.entries(steps).map(([step, act]) => [step, work(step, act)]));
}

/** Runs to the end. A stopped run is stored, read back and resumed. */
async function play(settings, pick) {
  const log = [];
  let state = stateWith({ settings });
  do {
    const actor = createActor(createRunMachine(arbitraryWork(pick, log)), { input: { ...state, ending: null } });
    await toPromise(actor.start());
    state = RunState.parse(JSON.parse(JSON.stringify(actor.getSnapshot().context)));
  } while (state.ending.cause === 'stopped');
  return { state, log };
}

describe('the machine', () => {
  it('takes an honest run through its steps once each', async () => {
    const { state, log } = await play({}, (choices) => choices[0]);
    const steps = log.map(({ step }) => step).filter((step) => !['round', 'judgement'].includes(step));
    assert.equal(
      steps.join(' '),
      'open prepare design approvePlan equip tests prove implement check review verify approveResult handOver',
    );
    assert.equal(verdictOf(state), 'verified');
    assert.ok(state.timeline.every(({ phase }) => phase === null || PHASES.includes(phase)));
  });

  it('ends within its caps, and completes only on a tree that was green and approved', async function () {
    this.timeout(60_000);
    const settings = fc.record({
      max_cycles: fc.integer({ min: 1, max: 8 }),
      max_part1_rounds: fc.integer({ min: 1, max: 4 }),
      convergence_rounds: fc.integer({ min: 1, max: 3 }),
      route_repeat_max: fc.integer({ min: 1, max: 4 }),
      model_ladder: fc.constantFrom([], ['big'], ['big', 'bigger']),
    });
    const causes = new Set();
    const property = fc.property(
      settings,
      fc.array(fc.noBias(fc.nat()), { minLength: 499, maxLength: 499 }),
      async (caps, dice) => {
        let roll = 0;
        const { state, log } = await play(caps, (choices) => choices[dice[roll++ % dice.length] % choices.length]);
        causes.add(state.ending.cause);
        assert.notEqual(state.ending.reason, 'endless');
        assert.ok(state.ending.cause !== 'error' || state.ending.reason === 'Oops', state.ending.reason);
        assert.ok(state.cycle <= caps.max_cycles && state.designs <= caps.max_part1_rounds);
        if (state.ending.cause !== 'complete') return;

        // Judged from what the steps really returned, not from the state's own account of it.
        const rounds = log.filter(({ step, tree }) => step === 'round' && tree === state.head.tree);
        const greens = rounds.filter(({ green }) => green);
        assert.ok(greens.length >= caps.convergence_rounds && greens.some(({ where }) => where === 'worktree'));
        assert.ok(caps.convergence_rounds === 1 || (rounds.at(-1).green && rounds.at(-1).where === 'clean'));
        assert.ok(log.some(({ step, tree, clean }) => step === 'judgement' && tree === state.head.tree && clean));
        assert.ok(state.issues.every(({ open, severity }) => !open || severity === 'P2'));
        assert.ok(verdictOf(state) !== 'verified' || state.proofs.some(({ before }) => before.as === 'red'));
      },
    );
    await fc.assert(property, { seed: 20_270_102, numRuns: 1000 });
    assert.deepEqual(
      [...causes].toSorted((one, other) => one.localeCompare(other)),
      ['complete', 'cycles', 'designs', 'error', 'gave-up', 'stalled', 'unreadable'],
    );
  });
});
