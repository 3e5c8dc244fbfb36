import { wordsOf } from '../markdown/inline.ts';
import { splitEntry } from './scope-entry.ts';

export type Side = 'allowed' | 'forbidden';

/** Part of a sentence in the Scope section. */
export interface Placed {
  /** A remark allows and forbids nothing. `unclear` names paths, and does not say what of them. */
  side: Side | 'remark' | 'unclear';
  paths: string[];
  prose: string[];
}

const LABEL_FILLER =
  /\b(the|these|following|agent|you|it|is|are|to|be|of|and|or|list|files?|paths?|folders?|director(y|ies)|areas?|actions?|edit(s|ed)?|touch(ed)?|modif(y|ied)|changes?d?|write|strictly|please)\b|[/&]/g;
const FORBIDS =
  /^(forbid(den)?|(dis|not )allow(ed)?|not permitted|prohibited|banned|den(y|ied)|block(ed)?|exclu(ded?|sions)|protected|frozen|locked|restricted|read ?only|off limits|out( scope)?|not in scope|hands off|leave alone|avoid|never|no go|((do|must|may|should|can) ?)?not|donts?|cant|mustnt|non goals)$/;
const ALLOWS = /^(allow(ed)?|permitted|in( scope)?|included?|(edit|writ|modifi)able|(may|can)( only)?|only|ok)$/;
const SAYS_NO =
  /^\W*(no|not|nothing|avoid|forbidden)\b|\b(do not|don['’]t|(must|may|should|shall) not|mustn['’]t|cannot|can['’]t|never|off[- ]limits|out of scope|not allowed|(is|are) (forbidden|frozen|read[- ]only)|alone|untouched)\b|[❌🚫⛔✗✘]/iu;
const SAYS_YES = /\b(only|may|can|allowed|in scope|(limit|restrict|confine)\w*|stay|within)\b|[✅✔✓]/iu;
const THEN_BANS = /^(.+?)(,? but |,? and |[,;] | \(| [-–—] )((?:do not|don['’]t|never|not|no|leave) .+?)\)?\.?$/i;
const QUALIFIER = /\(.*?\)|(,|\s[-–—]|\b(that|which|if|as long as)\b).*/g;
const EXCEPT =
  /[,(]?\s*\b(?:except(?: for)?|excluding|but not|other than|apart from|(?<=(?:any|every|no)thing |files? )(?:outside(?: of)?|but))\b:?/i;
const EVERYTHING =
  /^(?:(?:do not|don['’]t|never) \w+ )?(?:(?:any|every|no)thing(?: else)?|(?:all|any)(?: other)? files?)$/i;

export function sideOfLabel(label: string): Side | undefined {
  const namesPath = /\w[./]\w{1,4}\b|\/\W*$/.test(label);
  if (namesPath) return undefined;
  const words = wordsOf(label).replace(LABEL_FILLER, '').replace(/\s+/g, ' ').trim();
  if (FORBIDS.test(words) || (!words && /[❌🚫⛔]/u.test(label))) return 'forbidden';
  return ALLOWS.test(words) || (!words && /[✅✔]/u.test(label)) ? 'allowed' : undefined;
}

/** Sorts a sentence by its own words, and else by the label that it stands under. */
export function place(sentence: string, label: Side | undefined): Placed[] {
  const [, inner = '', rest = ''] = /^([^:]{1,30}):[*_]*\s+(.+)/.exec(sentence) ?? [];
  const ownLabel = sideOfLabel(inner);
  if (ownLabel) return place(rest, ownLabel);

  // "src/, but do not touch src/gen/" has two sides. "src/ (no new files)" only narrows one.
  const [, wish = '', joint = '', ban = ''] = THEN_BANS.exec(sentence) ?? [];
  const hasTwoSides = ban && label !== 'forbidden' && (/[a-z,;]/.test(joint) || splitEntry(ban).paths.length > 0);
  if (hasTwoSides) return [...place(wish, label), ...place(ban, 'forbidden')];

  const [head = '', exception] = sentence.split(EXCEPT).map((part) => part.trim());
  const side = sideOf(head, label);
  const entry = splitEntry(head);
  if (!side) return [{ side: entry.paths.length > 0 ? 'unclear' : 'remark', paths: [], prose: [sentence] }];
  if (exception === undefined) {
    const isNarrowed = side === 'allowed' && /[(,—–-].*\b(only|no|not|never|keep)\b/i.test(sentence);
    return [{ side, paths: entry.paths, prose: isNarrowed ? [sentence] : entry.prose }];
  }

  const excepted = splitEntry(exception.replace(/\)\.?$/, ''));
  if (side === 'allowed')
    return [
      { side, ...entry },
      { side: 'forbidden', ...excepted },
    ];
  // The gates know no exceptions to a ban, so the path that has one is left to the reviewer.
  const banned: Placed = {
    side,
    paths: entry.prose.length > 0 ? entry.paths : entry.paths.slice(0, -1),
    prose: [sentence],
  };
  return EVERYTHING.test(head) && excepted.prose.length === 0 ? [banned, { side: 'allowed', ...excepted }] : [banned];
}

function sideOf(text: string, label: Side | undefined): Side | undefined {
  // "Allowed: changes that do not touch the API" forbids nothing outright.
  if (SAYS_NO.test(label === 'allowed' ? text.replace(QUALIFIER, '') : text)) return 'forbidden';
  return label ?? (SAYS_YES.test(text) ? 'allowed' : undefined);
}
