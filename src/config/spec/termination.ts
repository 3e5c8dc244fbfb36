import type { Spec } from '../../core/brief.ts';
import { Settings } from '../../core/settings.ts';
import type { Block } from '../markdown/document.ts';
import { amountIn, namesBudgetUnit } from './budget.ts';
import { inDigits, soleNumber } from './numbers.ts';
import { cite, type Problem, slotIn, slotProblem } from './problem.ts';
import { type Clause, clausesOf, ROUNDS } from './termination-clauses.ts';

interface Termination extends Pick<Spec, 'success' | 'budget'>, Partial<Pick<Spec, 'maxCycles' | 'noProgress'>> {
  /** A budget with no amount, such as "prefer the libraries that we have". */
  budgetInWords: string[];
}

export const USUAL_SUCCESS = 'verification passes';
/** "The same result again" is two in a row. */
export const REPEAT = 2;

const COUNTS = {
  maxCycles: { name: 'Max iterations', example: 'Max iterations: 5' },
  noProgress: { name: 'No-progress', example: 'No-progress: stop after 2 iterations with the same result' },
};
const NUMBER_SLOT =
  /[`*]*(<(?!=|\s)[^<>]*>|\{+[^{}]*\}+|\[[^[\]]*\](?!\()|\b(TODO|TBD|[NX])\b(?!\/)|_{2,}|\?{2,})[`*]*/;
const SAYS_REPEAT =
  /^(?!.*(\d|few|several|many|while|disabled|(never|not|n['’]t) stop)).*(same|repeat|again|identical|change|progress)/;
const AFTER_COUNT = new RegExp(`^(.*\\d\\D{0,25}?\\b(?:times|row|${ROUNDS}))\\b(?!,? (?:or|to) \\d).*`);
const NO_BUDGET = /^\W*(none|no\b|n\/?a\b|not |unlimited|unset|optional|off\b|$)(?!.*\d)/;

export function readTermination(blocks: Block[], headingLine: number, problems: Problem[]): Termination {
  const clauses = clausesOf(blocks);
  const about = (topic: Clause['field']): Clause[] => clauses.filter(({ field }) => field === topic);
  const stated = about('success').filter(({ line, value }) => {
    const text = slotIn(value);
    if (text) problems.push(slotProblem(line, 'Success', { text }));
    return value && !text;
  });
  return {
    success: stated.map(({ value }) => value).join('; ') || USUAL_SUCCESS,
    maxCycles: readCount('maxCycles', about('maxCycles'), headingLine, problems),
    noProgress: readCount('noProgress', about('noProgress'), headingLine, problems),
    budget: readBudget(about('budget'), problems),
    budgetInWords: about('budget').flatMap(({ value }) => (isInWords(value) && !saysNoBudget(value) ? [value] : [])),
  };
}

function readCount(
  topic: keyof typeof COUNTS,
  clauses: Clause[],
  headingLine: number,
  problems: Problem[],
): number | undefined {
  const { name, example } = COUNTS[topic];
  const before = problems.length;
  let found: { count: number; line: number } | undefined;
  let isRepeat = false;
  for (const { line, value } of clauses.filter((clause) => clause.value)) {
    const text = slotIn(value) ?? NUMBER_SLOT.exec(value)?.[0];
    const digits = topic === 'noProgress' ? withoutOtherNumbers(inDigits(value)) : inDigits(value);
    const count = namesBudgetUnit(digits) && topic === 'noProgress' ? undefined : soleNumber(digits);
    if (text) {
      problems.push(slotProblem(line, name, { text, entry: topic }));
    } else if (topic === 'noProgress' && SAYS_REPEAT.test(digits)) {
      isRepeat = true;
    } else if (count === undefined || !Settings.shape.max_cycles.safeParse(count).success) {
      problems.push({
        line,
        message: `${name} needs one whole number from 1, not ${cite(value)}. Write "${example}".`,
      });
    } else if (found && found.count !== count) {
      problems.push({ line, message: `${name} is ${count} here, but ${found.count} on line ${found.line}. Keep one.` });
    } else {
      found = { count, line };
    }
  }
  if (problems.length > before) return undefined;
  if (found || isRepeat) return found?.count ?? REPEAT;
  const line = clauses[0]?.line ?? headingLine;
  problems.push({ line, message: `Termination gives no number for ${name}. Add "${example}".`, missing: topic });
  return undefined;
}

/** "The e2e suite exits 1 for 3+ rounds with under 2% gain" counts 3. */
function withoutOtherNumbers(digits: string): string {
  const others = /\bexit(s|ed)? (with )?(code |status )?\d+|\b(no 1|0 (?=\w*\s?(change|progress|improve)))/g;
  const inNames = /\b(?!x\d)[a-z]+\d\w*|[\d.]+ ?%|(?<=\d)\+/g;
  return digits.replace(others, '').replace(inNames, '').replace(AFTER_COUNT, '$1');
}

function readBudget(clauses: Clause[], problems: Problem[]): Spec['budget'] {
  const budget: Spec['budget'] = {};
  for (const { line, label, value } of clauses) {
    const digits = inDigits(value);
    const text = slotIn(value);
    const found = amountIn(digits, label);
    if (text && !saysNoBudget(text)) {
      problems.push(slotProblem(line, 'The budget', { text }));
    } else if (found && (budget[found.unit] ?? found.amount) !== found.amount) {
      problems.push({ line, message: `The budget has two different limits in ${found.unit}. Keep one.` });
    } else if (found) {
      budget[found.unit] = found.amount;
    } else if (!isInWords(value) && !saysNoBudget(value)) {
      const forms = '"200k tokens", "$5", "2 hours" or "40 calls"';
      problems.push({ line, message: `A budget is a limit on the whole run, such as ${forms}, not ${cite(value)}.` });
    }
  }
  return budget;
}

function isInWords(budget: string): boolean {
  const digits = inDigits(budget);
  return !/\d/.test(digits) && !namesBudgetUnit(digits);
}

function saysNoBudget(budget: string): boolean {
  return NO_BUDGET.test(inDigits(budget));
}
