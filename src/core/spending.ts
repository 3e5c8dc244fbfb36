import type { RunState } from './state.ts';
import { duration, plural } from './text.ts';

const HOUR = 3_600_000;

export function totalsOf({ spent }: Pick<RunState, 'spent'>): { calls: number; tokens: number } {
  return Object.values(spent.steps).reduce((sum, step) => ({
    calls: sum.calls + step.calls,
    tokens: sum.tokens + step.tokens,
  }));
}

const BUDGETS = {
  calls: (limit) => plural(limit, 'call'),
  dollars: (limit) => `$${limit}`,
  tokens: (limit) => plural(limit, 'token'),
  hours: (limit) => duration(limit * HOUR),
} satisfies Record<string, (limit: number) => string>;
type Unit = keyof typeof BUDGETS;

/** The budgets that forbid another call. */
export function spentBudgets(state: RunState): { key: `max_${Unit}`; unit: Unit; used: number; limit: number }[] {
  const used = { ...totalsOf(state), dollars: state.spent.cents / 100, hours: state.spent.workMs / HOUR };
  return (Object.keys(BUDGETS) as Unit[]).flatMap((unit) => {
    const key = `max_${unit}` as const;
    const limit = state.settings[key];
    return limit !== undefined && used[unit] >= limit ? [{ key, unit, used: used[unit], limit }] : [];
  });
}

/** Says which budget is spent, if any is. With `only`, the others do not count. */
export function spentBudget(state: RunState, only?: Unit): string | undefined {
  const spent = spentBudgets(state).find(({ unit }) => unit === (only ?? unit));
  return spent && `The budget of ${BUDGETS[spent.unit](spent.limit)} is spent (--max-${spent.unit})`;
}

/** A cost that is not known is never shown as zero. */
export function costOf({ spent }: Pick<RunState, 'spent'>): string {
  const dollars = `$${(spent.cents / 100).toFixed(2)}`;
  if (spent.unpriced > 0) return spent.cents > 0 ? `at least ${dollars}` : 'unknown';
  // Cursor charges nothing for usage that a plan includes, though it is used up all the same.
  return spent.cents > 0 ? dollars : 'no extra charge';
}
