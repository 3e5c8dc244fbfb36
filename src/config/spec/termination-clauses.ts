import type { Block } from '../markdown/document.ts';
import { splitLabel, wordsOf } from '../markdown/inline.ts';
import { namesBudgetUnit } from './budget.ts';
import { type Entry, entriesOf } from './entries.ts';
import { inDigits } from './numbers.ts';

type Topic = 'success' | 'maxCycles' | 'noProgress' | 'budget';

/** A part of the Termination section that is about one thing. */
export type Clause = Entry<Topic> & { field: Topic };

export const ROUNDS = '(iterations?|iters?|attempts?|cycles?|loops?|rounds?|tries|passes|turns)';
const STALL =
  /\b(no|without|lack of|zero|0)[- ]?(\w+ )?(progress|improvement|changes?)|\b(stall|stuck|stagna|plateau)|unchanged|identical|nothing (has )?change|changes? nothing|\bsame\b|\brepeats?\b/;
const CAP = /\b(max\w*|limit|cap(ped)?|at most|up to|no more than|give up|(stop|or) after)\b/;
const COUNTED = new RegExp(`(\\d|[>\\]}]|\\bn) ?(\\w+ )?${ROUNDS}\\b|\\b${ROUNDS}\\b.{0,20}(\\d|[<[{])`);
// A limit on one part of the run, or a lower bound.
const OTHER_LIMIT = new RegExp(
  `\\b(per|each)\\b(?! (run|loop)\\b)|\\b(min(imum)?|clean|convergence) ${ROUNDS}|\\b(${ROUNDS}|test|check|command) time`,
);
const LABELS: [Topic, RegExp][] = [
  ['noProgress', /progress|\b(stall|stuck|stagna|plateau|patience|no change)/],
  ['success', /^(on |stop on )?(success|succeed|done|complet|finish|pass( |$))/],
  ['budget', /budget|\b(cost|spend|tokens?|time|timeout|duration|runtime|wall|dollars|usd|hours|minutes|calls)\b/],
  [
    'maxCycles',
    new RegExp(
      `\\b(?!passes$)${ROUNDS}\\b|^(hard )?(max|maximum|cap|limit|stop after)$|^give up after$|^max\\w* (runs|retries|steps|passes)$`,
    ),
  ],
];
// A full stop or a semicolon, or a comma before another label.
const SENTENCE_END = /(?<!e\.g|i\.e|\bmax|approx)[.;]\s+|\s[|·]\s|,\s+(?=[*_]*[a-z][\w -]{2,24}[*_]*\s?[:=])/i;
// "3 or 5" stays whole, to be refused as a range.
const CLAUSE_END =
  /,\s+(?:(?:or|and)\s+)?|(?<!\d)\s+(?:or|and|\/|\+)\s+(?!so\b|more\b|less\b|fewer\b)|\s+(?:or|and|\/|\+)\s+(?=(?!so\b|more\b|less\b|fewer\b)[a-z$])/;
const LONGEST_ENTRY = 2000;

export function clausesOf(blocks: Block[]): Clause[] {
  return entriesOf(blocks, topicOfLabel).flatMap((entry) =>
    entry.value
      .slice(0, LONGEST_ENTRY)
      .split(SENTENCE_END)
      .flatMap((sentence, index) => {
        const inner = splitLabel(sentence);
        const field = inner && (index > 0 || entry.field === 'budget') ? topicOfLabel(inner.label) : undefined;
        if (inner && field) return clausesOfSentence({ ...entry, ...inner, field }, true);
        return clausesOfSentence({ ...entry, value: sentence }, index === 0 && !entry.isAddition);
      }),
  );
}

function topicOfLabel(label: string): Topic | undefined {
  const words = wordsOf(label);
  if (/\d/.test(inDigits(words)) || words.split(' ').length > 6 || OTHER_LIMIT.test(words)) return undefined;
  const topic = LABELS.find(([, pattern]) => pattern.test(words))?.[0];
  return topic === 'budget' && new RegExp(`^${ROUNDS} budget$`).test(words) ? 'maxCycles' : topic;
}

/** `isValue`: the sentence comes right after its label, and so is about it whatever else it mentions. */
function clausesOfSentence(sentence: Entry<Topic>, isValue: boolean): Clause[] {
  const { field, value } = sentence;
  const digits = inDigits(withoutRemarks(value));
  const about = (topic: Topic, text = value): Clause => ({ ...sentence, field: topic, value: text });
  const isCapped = CAP.test(digits) && COUNTED.test(digits);
  if (field === 'success' && (isValue || !STALL.test(digits)) && !isCapped) return [about('success')];
  if (field === 'budget' && isValue && !/\d/.test(inDigits(value))) return [about('budget')];
  if (field === 'noProgress' && isValue) return [about('noProgress', withoutRemarks(value))];
  const isOneThought = !/\b(or|max\w*|at most)\b/.test(digits) && (digits.match(/\d+/g) ?? []).length <= 1;
  if (STALL.test(digits) && isOneThought && !(field === 'maxCycles' && isValue)) return [about('noProgress')];

  const clauses = digits.split(CLAUSE_END).flatMap((clause, index) => {
    const isFirstValue = isValue && index === 0 && field !== undefined && field !== 'success';
    const isCount = isFirstValue && field === 'maxCycles' && !namesBudgetUnit(clause);
    const topic = isCount ? field : topicOfClause(clause);
    const fallback = isFirstValue || (isValue && field !== 'success' && /\d/.test(clause)) ? field : undefined;
    const chosen = topic ?? fallback;
    return chosen ? [about(chosen, clause === digits ? withoutRemarks(value) : clause)] : [];
  });
  if (field !== 'success' || !isValue) return clauses;
  return [about('success'), ...clauses.filter((clause) => clause.field !== 'success')];
}

function topicOfClause(digits: string): Topic | undefined {
  if (STALL.test(digits) || (/consecutive|in a row/.test(digits) && /fail|error/.test(digits))) return 'noProgress';
  if (OTHER_LIMIT.test(digits)) return undefined;
  if (COUNTED.test(digits) && !/consecutive|in a row/.test(digits)) return 'maxCycles';
  if (/\d ?(tokens|usd|dollars)|\$ ?\d/.test(digits)) return 'budget';
  if (/\b(pass(es|ing)?|green|succe\w+|exits? (with )?(code )?0)\b/.test(digits)) return 'success';
  const limit = CAP.test(digits) || digits.includes('budget') ? digits : /^(after )?\d\S*( \S+)?/.exec(digits)?.[0];
  if (limit && /\d/.test(limit) && namesBudgetUnit(limit)) return 'budget';
  return /^(max\w*|at most|up to) \d+( times)?\.?$/.test(digits) ? 'maxCycles' : undefined;
}

/** "3 (each takes 2 minutes)" states one number, and "3 (or 5)" two. */
function withoutRemarks(text: string): string {
  return text
    .replace(/\(([^()]*)\)/g, (remark, inside: string) =>
      /^(or|up to|max\w*|maybe|at most|budget)\b.*\d|^\W*\d[\d\W]*$/i.test(inside) || remark === text
        ? `, ${inside}`
        : '',
    )
    .replace(/^, /, '')
    .trim();
}
