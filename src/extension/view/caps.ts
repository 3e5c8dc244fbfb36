import { Settings } from '../../core/settings.ts';
import { spentBudgets } from '../../core/spending.ts';
import type { RunState } from '../../core/state.ts';

/** A limit that a run has reached, which must be raised before it can go on. */
export interface Cap {
  key: 'max_cycles' | 'max_part1_rounds' | 'max_calls' | 'max_tokens' | 'max_dollars' | 'max_hours';
  unit: string;
  used: number;
}

/** The budgets count too when something else ended the run, since they would end it again at its next call. */
export function reachedCaps(state: RunState): Cap[] {
  const { ending, settings } = state;
  const caps = spentBudgets(state);
  if (ending?.cause === 'cycles') return [{ key: 'max_cycles', unit: 'cycles', used: settings.max_cycles }, ...caps];
  if (ending?.cause !== 'designs') return caps;
  return [{ key: 'max_part1_rounds', unit: 'design calls', used: settings.max_part1_rounds }, ...caps];
}

/** Why `text` will not do as the new limit, if so. */
export function objectionTo(text: string, { key, used }: Cap): string | undefined {
  const limit = Number(text);
  if (!(limit > used)) return `Give a number above ${used.toLocaleString('en', { useGrouping: false })}.`;
  if (Settings.shape[key].safeParse(limit).success) return undefined;
  return Number.isInteger(limit) ? 'That is more than Loop allows.' : 'Give a whole number.';
}
