import { totalsOf } from '../core/spending.ts';
import type { RunState } from '../core/state.ts';
import type { AgentStep } from '../core/steps.ts';
import { listSome, plural } from '../core/text.ts';
import { recentRuns } from '../store/runs.ts';

export interface Estimate {
  best: { calls: number; tokens: number };
  worst: { calls: number; tokens: number };
  /** Where the figures come from, and how far to trust them. */
  basis: string;
}

/** Guesses, for a repository with no history. They count cached input, which is most of an agent's tokens. */
const GUESSED_TOKENS: Record<AgentStep, number> = {
  design: 150_000,
  tests: 200_000,
  implement: 300_000,
  review: 150_000,
};
const RUNS_CONSULTED = 20;

/**
 * The best case has no repair; the worst uses every cycle, with a review in each.
 * @param options.editTokens Tokens for one implement call, in place of what history says.
 */
export function estimate(
  checkout: string | undefined,
  options: { isSpec: boolean; maxCycles: number; editTokens?: number },
): Estimate {
  const history = checkout ? recentSpending(checkout) : [];
  const guessed = new Set<AgentStep>();
  const tokensOf = (step: AgentStep): number => {
    if (step === 'implement' && options.editTokens !== undefined) return options.editTokens;
    const measured = history.map(({ steps }) => steps[step]).filter(({ calls, tokens }) => calls > 0 && tokens > 0);
    const sum = (key: 'calls' | 'tokens'): number => measured.reduce((total, one) => total + one[key], 0);
    if (measured.length > 0) return Math.round(sum('tokens') / sum('calls'));
    guessed.add(step);
    return GUESSED_TOKENS[step];
  };
  const totalOf = (isDesigned: boolean, cycles: number): Estimate['best'] => ({
    calls: (isDesigned ? 2 : 0) + 2 * cycles,
    tokens:
      (isDesigned ? tokensOf('design') + tokensOf('tests') : 0) + cycles * (tokensOf('implement') + tokensOf('review')),
  });
  const [best, worst] = [totalOf(!options.isSpec, 1), totalOf(true, options.maxCycles)];
  const gaps = guessed.size > 0 ? `, and a guess for ${listSome([...guessed])}` : '';
  const basis =
    history.length > 0
      ? `Rough: the average call of ${plural(history.length, 'earlier run')} here${gaps}. A goal can differ severalfold, and a large plan or a redesign adds calls.`
      : 'Very rough: this repository has no earlier run, so the size of a call is a guess that may be off tenfold.';
  return { best, worst, basis };
}

function recentSpending(checkout: string): RunState['spent'][] {
  return [...recentRuns(checkout, RUNS_CONSULTED)]
    .map(({ state }) => state)
    .filter((state) => totalsOf(state).tokens > 0)
    .map(({ spent }) => spent);
}
