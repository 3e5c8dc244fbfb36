import type { Spec } from '../../core/brief.ts';
import { unique } from '../../core/text.ts';
import type { Block } from '../markdown/document.ts';
import { wordsOf } from '../markdown/inline.ts';
import { entriesOf } from './entries.ts';
import { cite, type Problem, slotIn, slotProblem } from './problem.ts';
import { pathsMentionedIn, splitEntry } from './scope-entry.ts';

type Side = 'allowed' | 'forbidden';
export type SpecScope = Pick<Spec, Side>;

const LABEL_FILLER =
  /\b(the|these|following|agent|you|it|is|are|to|be|of|and|or|list|files?|paths?|folders?|director(y|ies)|areas?|actions?|edit(s|ed)?|touch(ed)?|modif(y|ied)|changes?d?|write|strictly|please)\b|[/&]/g;
const FORBIDS =
  /^(forbid(den)?|(dis|not )allow(ed)?|not permitted|prohibited|banned|den(y|ied)|block(ed)?|exclu(ded?|sions)|protected|frozen|locked|restricted|read ?only|off limits|out( scope)?|not in scope|hands off|leave alone|avoid|never|no go|(do|must|may|should|can) ?not|donts?|cant|mustnt|non goals)$/;
const ALLOWS = /^(allow(ed)?|permitted|in( scope)?|included?|(edit|writ|modifi)able|(may|can)( only)?|only|ok)$/;
const SAYS_NO =
  /^\W*(no|nothing|avoid|forbidden)\b|\b(do not|don['’]t|(must|may|should|shall) not|mustn['’]t|cannot|can['’]t|never|off[- ]limits|out of scope|not allowed|(is|are) (forbidden|frozen|read[- ]only)|alone|untouched)\b|[❌🚫⛔✗✘]/iu;
const SAYS_YES = /\b(only|may|can|allowed|in scope|(limit|restrict|confine)\w*|stay|within)\b|[✅✔✓]/iu;
const EXCEPT =
  /[,(]?\s*\b(?:except(?: for)?|excluding|but not|other than|apart from|(?<=(?:any|every|no)thing |files? )(?:outside(?: of)?|but))\b:?/i;
const EVERYTHING =
  /^(?:(?:do not|don['’]t|never) \w+ )?(?:(?:any|every|no)thing(?: else)?|(?:all|any)(?: other)? files?)$/i;
const NOTHING = /^\W*(none|nothing|n\/?a|no restrictions?)?\W*$/i;
const LONGEST_LIST = 4000;

export function readScope(blocks: Block[], headingLine: number, problems: Problem[]): SpecScope {
  const scope: SpecScope = { allowed: { paths: [], prose: [] }, forbidden: { paths: [], prose: [] } };
  const before = problems.length;
  for (const { line, field, value } of entriesOf(blocks, sideOfLabel)) {
    const text = slotIn(value);
    if (text) {
      problems.push(slotProblem(line, 'Scope', { text }));
    } else if (value.length > LONGEST_LIST) {
      problems.push({ line, message: `This entry has over ${LONGEST_LIST} characters. Split it into bullets.` });
    } else if (!NOTHING.test(value) || (/[*.]$/.test(value) && value.length <= 4)) {
      for (const sentence of value.split(
        /(?<=[^.\s]{2}\.|;)\s+(?=[A-Z][a-z]*\b(?![./])|(?:do not|don['’]t|never|forbidden)\b)/,
      )) {
        if (addSentence(scope, sentence.replace(/;$/, ''), field)) continue;
        problems.push({
          line,
          message: `Is ${cite(sentence)} allowed or forbidden? Put "Allowed:" or "Forbidden:" before it.`,
        });
      }
    }
  }
  if (problems.length === before && scope.forbidden.paths.length + scope.forbidden.prose.length === 0) {
    const message = 'Scope must have at least one thing forbidden. Add a line such as "Forbidden: test/".';
    problems.push({ line: headingLine, message, missing: 'forbidden' });
  }
  // Whatever is not among the allowed paths is denied, so "the tax rule in src/tax.ts" must open that file too.
  const { allowed, forbidden } = scope;
  const paths = allowed.paths.length > 0 ? allowed.paths.concat(allowed.prose.flatMap(pathsMentionedIn)) : [];
  return {
    allowed: { paths: unique(paths), prose: unique(allowed.prose) },
    forbidden: { paths: unique(forbidden.paths), prose: unique(forbidden.prose) },
  };
}

function sideOfLabel(label: string): Side | undefined {
  if (/\w[./]\w{1,4}\b(?<!\/(or|deny))|\/\W*$/.test(label)) return undefined;
  const words = wordsOf(label).replace(LABEL_FILLER, '').replace(/\s+/g, ' ').trim();
  if (FORBIDS.test(words) || (!words && /[❌🚫⛔]/u.test(label))) return 'forbidden';
  return ALLOWS.test(words) || (!words && /[✅✔]/u.test(label)) ? 'allowed' : undefined;
}

/** False when the sentence names paths and nothing says on which side they are. */
function addSentence(scope: SpecScope, typed: string, label: Side | undefined): boolean {
  const [, inner = '', rest = ''] = /^([^:]{1,30}):[*_]*\s+(.+)/.exec(typed) ?? [];
  const ownLabel = inner ? sideOfLabel(inner) : undefined;
  const sentence = ownLabel ? rest : typed;
  const [, wish, ban] = /^(.+?),? (?:but|and) ((?:do not|don['’]t|never) .+)|$/i.exec(sentence) ?? [];
  if (wish && ban) return addSentence(scope, wish, ownLabel ?? label) && addSentence(scope, ban, 'forbidden');

  const [head = '', exception] = sentence.split(EXCEPT).map((part) => part.trim());
  // Under "Allowed", a ban inside a remark or a clause only narrows what is allowed.
  const opening =
    label === 'allowed' ? head.replace(/\(.*?\)|(,|\s[-–—]|\b(that|which|if|as long as)\b).*/g, '') : head;
  const side =
    ownLabel ?? (SAYS_NO.test(opening) ? 'forbidden' : (label ?? (SAYS_YES.test(head) ? 'allowed' : undefined)));
  const add = (to: Side, { paths, prose }: SpecScope[Side]): true => {
    scope[to].paths.push(...paths);
    scope[to].prose.push(...prose);
    return true;
  };
  const entry = splitEntry(exception === undefined ? sentence : head);
  if (!side) return entry.paths.length === 0 && add('allowed', { paths: [], prose: [sentence] });
  if (exception === undefined) {
    const isNarrowed =
      side === 'allowed' && entry.prose.length === 0 && /[(,—–-].*\b(only|no|not|never|keep)\b/i.test(sentence);
    return add(side, isNarrowed ? { ...entry, prose: [sentence] } : entry);
  }

  const excepted = splitEntry(exception.replace(/\)\.?$/, ''));
  if (side === 'allowed')
    return (
      add('allowed', EVERYTHING.test(head) ? { paths: [], prose: [sentence] } : entry) && add('forbidden', excepted)
    );
  if (EVERYTHING.test(head) && excepted.prose.length === 0) add('allowed', excepted);
  // The gates know no exceptions: the path that has one is left to the reviewer.
  return add('forbidden', { paths: entry.paths.slice(0, entry.prose.length > 0 ? undefined : -1), prose: [sentence] });
}
