import type { Spec } from '../../core/brief.ts';
import { Settings } from '../../core/settings.ts';
import { inDigits, soleNumber } from './numbers.ts';

type BudgetUnit = keyof Spec['budget'];

/** A budget of "~50k tokens" or "< $5" still names its limit. */
const ROUGHLY = /[~≈<]|\b(about|around|approx\w*|roughly)\b/g;
const HOURS = /(?<![a-z])(hours?|hrs?|h)\b/;
const MINUTES = /(?<![a-z])(minutes?|mins?|m)\b/;
const UNITS: [BudgetUnit, RegExp, number][] = [
  ['tokens', /tokens?\b/, 1],
  ['dollars', /\$|usd\b|dollars?\b/, 1],
  ['dollars', /\bcents?\b/, 0.01],
  ['hours', HOURS, 1],
  ['hours', MINUTES, 1 / 60],
  ['hours', /(?<![a-z])(seconds?|secs?)\b|\ds\b/, 1 / 3600],
  ['hours', /\bdays?\b/, 24],
  ['calls', /\b(calls?|requests?)\b/, 1],
];

export function namesBudgetUnit(digits: string): boolean {
  return UNITS.some(([, pattern]) => pattern.test(digits));
}

/** One limit on the whole run, such as "200k tokens" or "$5". The unit may be in the label instead. */
export function amountIn(clause: string, label: string): { unit: BudgetUnit; amount: number } | undefined {
  if (/(\bper |\/ ?)(?!run\b|loop\b)[a-z]|\beach\b|[€£¥]|\b(eur|euros?|gbp)\b/.test(clause)) return undefined;
  const counted = /token/i.test(label) && !/[a-ln-z$]/.test(clause) ? inDigits(`${clause} tokens`) : clause;
  const digits = counted.replace(
    /(\d+) ?(?:h|hrs?|hours?) ?(\d+) ?(?:m|mins?|minutes?)\b/,
    (_, hours: string, minutes: string) => `${Number(hours) * 60 + Number(minutes)} minutes`,
  );
  const source = namesBudgetUnit(digits) || /[a-z]/.test(digits) ? digits : inDigits(label);
  const [found, another] = UNITS.filter(([, pattern]) => pattern.test(source));
  const number = soleNumber(digits.replace(ROUGHLY, ''));
  if (!found || another || number === undefined) return undefined;
  const [unit, , scale] = found;
  const amount = Number((number * scale).toPrecision(12));
  return Settings.shape[`max_${unit}`].safeParse(amount).success ? { unit, amount } : undefined;
}
