const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const SCALES: Record<string, number> = { dozen: 12, hundred: 100, k: 1e3, thousand: 1e3, million: 1e6, billion: 1e9 };

const IN_WORDS = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[- ](${SMALL.slice(1, 10).join('|')}))?|(${SMALL.join('|')}))\\b`,
  'g',
);
const ORDINAL = new RegExp(
  `\\b(?<!\\d )(${ORDINALS.join('|')})(?= (?:time|consecutive|identical|attempt|iteration|fail))`,
  'g',
);
const SCALED = new RegExp(`(\\d+(?:\\.\\d+)?) ?(${Object.keys(SCALES).join('|')}|m(?= ?tokens))\\b`, 'g');
const HEDGE =
  /[~≈±]|\d\s*[+?]|[<>]\s*\d|\d-?ish|\b(about|around|approx\w*|roughly|maybe|perhaps|probably|e\.g|at least|or (so|more)|few|several|default)\b/;

/** Lower case, with no emphasis, and with "five", "twice", "200k" and "200,000" as plain digits. */
export function inDigits(text: string): string {
  const small = (word = 'zero'): number => SMALL.indexOf(word);
  const scaled = (_: string, amount: string, scale: string): string =>
    String(Math.round(Number(amount) * (SCALES[scale] ?? 1e6)));
  return text
    .normalize('NFKC')
    .replace(/(?<=\d ?)M\b/g, ' million')
    .toLowerCase()
    .replace(/[*`"“”]|(?<!\d)_|_(?!\d)/g, ' ')
    .replace(/\s+/g, ' ')
    .replace(/\bhalf an? (hour|dozen|million)/g, '0.5 $1')
    .replace(/\ban? (?:single |(?=hour|dozen|hundred|thousand|million))/g, '1 ')
    .replace(/\b(twice|thrice)\b/g, (word) => `${word === 'twice' ? 2 : 3} times`)
    .replace(ORDINAL, (word) => String(ORDINALS.indexOf(word) + 1))
    .replace(IN_WORDS, (_, tens?: string, unit?: string, alone?: string) =>
      String(tens ? (TENS.indexOf(tens) + 2) * 10 + small(unit) : small(alone)),
    )
    .replace(/\b(\d+)( [a-z]+)? and a half\b/g, '$1.5$2')
    .replace(/(?<![\d.,])[1-9]\d{0,2}([,_' ])\d{3}(\1\d{3})*(?!\d|,\d)/g, (grouped) => grouped.replace(/\D/g, ''))
    .replace(SCALED, scaled)
    .replace(SCALED, scaled)
    .trim();
}

/** The one number that a text in digits states. A range, an estimate, or "1.000" or "1,5", is not one. */
export function soleNumber(digits: string): number | undefined {
  const [number, ...others] = new Set(digits.match(/(?:(?<![\w)])[-−])?\.?\d+(?:[.,]\d+)*/g));
  if (number === undefined || others.length > 0 || HEDGE.test(digits)) return undefined;
  return /^\d*\.?\d+$/.test(number) && !/^[1-9]\d*\.\d{3}$/.test(number) ? Number(number) : undefined;
}
