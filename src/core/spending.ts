import type { RunState } from './state.ts';
import { duration, plural } from './text.ts';

const HOUR = 3_600_000;

export function totalsOf({ spent }: Pick<RunState, 'spent'>): { calls: number; tokens: number } {
  return Object.values(spent.steps).reduce((sum, step) => ({
    calls: sum.calls + step.calls,
    tokens: sum.tokens + step.tokens,
  }));
}

/** Which budget forbids another call, if any. */
export function spentBudget(state: RunState): string | undefined {
  const { max_calls, max_dollars } = state.settings;
  if (totalsOf(state).calls >= max_calls) return `The budget of ${plural(max_calls, 'call')} is spent (--max-calls)`;
  if (max_dollars !== undefined && state.spent.cents >= max_dollars * 100) {
    return `The budget of $${max_dollars} is spent (--max-dollars)`;
  }
  return spentTokens(state) ?? spentHours(state);
}

export function spentTokens(state: RunState): string | undefined {
  const { max_tokens } = state.settings;
  return max_tokens !== undefined && totalsOf(state).tokens >= max_tokens
    ? `The budget of ${plural(max_tokens, 'token')} is spent (--max-tokens)`
    : undefined;
}

export function spentHours({ spent, settings }: RunState): string | undefined {
  const budgetMs = settings.max_hours * HOUR;
  return spent.workMs >= budgetMs ? `The budget of ${duration(budgetMs)} is spent (--max-hours)` : undefined;
}

/** A cost that is not known is never shown as zero. */
export function costOf({ spent }: Pick<RunState, 'spent'>): string {
  const dollars = `$${(spent.cents / 100).toFixed(2)}`;
  if (spent.unpriced > 0) return spent.cents > 0 ? `at least ${dollars}` : 'unknown';
  // Cursor charges nothing for usage that a plan includes, though it is used up all the same.
  return spent.cents > 0 ? dollars : 'no extra charge';
}
