import type { Check } from './check.ts';
import type { Settings } from './settings.ts';
import { isPastImplement } from './standing.ts';
import type { RunState } from './state.ts';
import { STEPS } from './steps.ts';

/** A stored run, ready for a new owner. A stall is forgiven: the user has chosen to try again. */
export function reopened(state: RunState): RunState {
  return {
    ...state,
    ending: null,
    taken: null,
    asks: [],
    wait: null,
    planOnly: state.planOnly && state.ending?.cause !== 'plan-only',
    ...(state.ending?.cause === 'stalled' && { freshFrom: state.cycle }),
  };
}

/** The run under other settings. If they change how it is set up or checked, its evidence is gathered anew. */
export function withSettings(state: RunState, changes: Partial<Settings>, userChecks: Check[]): RunState {
  const settings = {
    ...state.settings,
    ...changes,
    deny: [...new Set([...state.settings.deny, ...(changes.deny ?? [])])],
  };
  // A model that is named now outranks the one that the ladder had reached.
  const changed = { ...state, settings, rung: changes.model || changes.model_ladder ? 0 : state.rung };
  if (!changes.verify && !changes.setup && !changes.copy) return changed;

  const kept = state.checks.filter(
    ({ origin, kind }) => origin === 'design' || (origin === 'found' && kind === 'build'),
  );
  return renewed({
    ...changed,
    ...(changes.verify && { checks: [...kept, ...userChecks] }),
    ...(changes.setup && { setup: { source: 'setting', commands: changes.setup, added: [] } }),
    design: state.design && changes.setup ? { ...state.design, setup: [] } : state.design,
  });
}

/** The run replayed on a newer base. The review is of the same change, so it stands; all that Loop ran does not. */
export function rebased(state: RunState, onto: Pick<RunState, 'origin' | 'base' | 'head' | 'redBase'>): RunState {
  const isReviewed = state.review?.tree === state.head.tree;
  return renewed({
    ...state,
    ...onto,
    review: state.review && isReviewed ? { ...state.review, tree: onto.head.tree } : null,
    proofs: state.proofs.map((proof) => ({ ...proof, before: null })),
    cycle: state.cycle + 1,
    freshFrom: state.cycle + 1,
    usedBefore: { cycles: state.cycle, designs: state.designs },
    taken: null,
  });
}

/** An earlier state, with all that must never go back: what was spent, and what the user has said since. */
export function rewound(state: RunState, earlier: RunState, id: number): RunState {
  const { settings, spent, guidance, allowed, delivered, branch, worktree, leftovers } = state;
  const wasComplete = earlier.ending?.cause === 'complete';
  return {
    ...earlier,
    settings,
    spent,
    guidance,
    allowed,
    delivered,
    taken: null,
    branch,
    worktree,
    leftovers,
    serial: state.serial + 1,
    parked: true,
    asks: [],
    wait: null,
    ending: wasComplete ? earlier.ending : { cause: 'rewound', reason: `Rewound to savepoint ${id}` },
  };
}

function renewed(state: RunState): RunState {
  const isEquipped = STEPS.indexOf(state.step) >= STEPS.indexOf('equip');
  return {
    ...state,
    step: isEquipped ? 'equip' : state.design ? state.step : 'prepare',
    serial: state.serial + 1,
    rechecking: isPastImplement(state),
    baseline: [],
    setupFailure: null,
    rounds: [],
    fallback: null,
  };
}
