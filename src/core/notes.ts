import { withHead } from './advance.ts';
import type { Ask } from './ask.ts';
import { withFindings } from './issues.ts';
import type { Finding, RunState, Snapshot } from './state.ts';
import type { AgentStep } from './steps.ts';
import { unique } from './text.ts';

/** What happens in the middle of a step, and must outlive a crash without waiting for the step to end. */
export type Note =
  | { kind: 'spent'; step: AgentStep; calls: number; tokens: number }
  /** A conversation counts as unpriced from its start, so that a crash cannot make it look free. */
  | { kind: 'priced'; cents: number; unpriced: number }
  | { kind: 'worked'; ms: number }
  | { kind: 'asks'; asks: Ask[] }
  | { kind: 'wait'; wait: RunState['wait'] }
  | { kind: 'allowed'; action: string }
  | { kind: 'guidance'; text: string }
  | { kind: 'leftovers'; paths: string[] }
  /** The commit that keeps the work of a call that was cut short. */
  | { kind: 'unfinished'; head: Snapshot; redBase: Snapshot | null }
  | { kind: 'finding'; finding: Finding };

export function withNote(state: RunState, note: Note): RunState {
  const { spent } = state;
  switch (note.kind) {
    case 'spent': {
      const { calls, tokens } = spent.steps[note.step];
      const steps = { ...spent.steps, [note.step]: { calls: calls + note.calls, tokens: tokens + note.tokens } };
      return { ...state, spent: { ...spent, steps } };
    }
    case 'priced':
      return {
        ...state,
        spent: { ...spent, cents: spent.cents + note.cents, unpriced: spent.unpriced + note.unpriced },
      };
    case 'worked':
      return { ...state, spent: { ...spent, workMs: spent.workMs + note.ms } };
    case 'asks':
      return { ...state, asks: note.asks };
    case 'wait':
      return { ...state, wait: note.wait };
    case 'allowed':
      return { ...state, allowed: unique([...state.allowed, note.action]) };
    case 'guidance':
      return { ...state, guidance: unique([...state.guidance, note.text]) };
    case 'leftovers':
      return { ...state, leftovers: unique([...state.leftovers, ...note.paths]) };
    case 'unfinished':
      return { ...withHead(state, note.head), redBase: note.redBase };
    case 'finding':
      return withFindings(state, [note.finding]);
  }
}
