import type { Decision, Objection } from '../core/action.ts';
import type { Gate, Mode } from '../core/steps.ts';
import { unique } from '../core/text.ts';

const OUTCOMES = ['pass', 'brief ask', 'ask', 'deny'] as const;
type Outcome = (typeof OUTCOMES)[number];

const ALWAYS_DENY = { safe: 'deny', interactive: 'deny', auto: 'deny', unsafe: 'deny' } as const;

/** The gate table. Of several concerns with one outcome, the earliest here names the gate. */
const TABLE = {
  secret: { gate: 'G1', ...ALWAYS_DENY },
  catastrophic: { gate: 'G4', ...ALWAYS_DENY },
  loop: { gate: 'G7', ...ALWAYS_DENY },
  outOfScope: { gate: 'G5', ...ALWAYS_DENY },
  userRule: { gate: 'G4', ...ALWAYS_DENY },
  risky: { gate: 'G4', safe: 'ask', interactive: 'ask', auto: 'brief ask', unsafe: 'pass' },
  foreignInstall: { gate: 'G3', safe: 'ask', interactive: 'ask', auto: 'brief ask', unsafe: 'pass' },
  dependency: { gate: 'G3', safe: 'ask', interactive: 'ask', auto: 'pass', unsafe: 'pass' },
  unplanned: { gate: 'G5', safe: 'ask', interactive: 'pass', auto: 'pass', unsafe: 'pass' },
} satisfies Record<string, { gate: Gate } & Record<Mode, Outcome>>;

const ORDER = Object.keys(TABLE);
const MAX_REASONS = 3;

/** Something about an action that a gate cares about. */
export interface Concern extends Objection {
  kind: keyof typeof TABLE;
}

export function outcomeOf(kind: Concern['kind'], mode: Mode): Outcome {
  return TABLE[kind][mode];
}

/** The strictest outcome wins. Its reasons are all given, since one answer covers the whole action. */
export function decide(concerns: Concern[], mode: Mode, dependencies: string[]): Decision {
  const outcome = OUTCOMES.findLast((each) => concerns.some(({ kind }) => outcomeOf(kind, mode) === each));
  const deciding = concerns
    .filter(({ kind }) => outcomeOf(kind, mode) === outcome)
    .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  const [first] = deciding;
  if (!first || outcome === 'pass') return { verdict: 'allow', dependencies };

  const { gate } = TABLE[first.kind];
  if (outcome === 'deny') return { verdict: 'deny', gate, reason: first.reason, advice: first.advice };
  const reasons = unique(deciding.map(({ reason }) => reason));
  const more = reasons.length > MAX_REASONS ? ` (And ${reasons.length - MAX_REASONS} more.)` : '';
  const reason = reasons.slice(0, MAX_REASONS).join(' ') + more;
  const advice = unique(deciding.map((concern) => concern.advice)).join(' ');
  return { verdict: 'ask', gate, reason, advice, brief: outcome === 'brief ask', dependencies };
}
