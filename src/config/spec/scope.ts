import type { Spec } from '../../core/brief.ts';
import { unique } from '../../core/text.ts';
import type { Block } from '../markdown/document.ts';
import { pathNamedBy } from '../markdown/paths.ts';
import { type Entry, entriesOf } from './entries.ts';
import { cite, type Problem, SAYS_NOTHING, slotIn, slotProblem } from './problem.ts';
import { pathsMentionedIn } from './scope-entry.ts';
import { type Placed, place, type Side, sideOfLabel } from './scope-sides.ts';

const SENTENCE_END = /(?:(?<=[^.\s]{2}\.)|;)\s+(?=[A-Z][a-z]*\b(?![./])|(?:do not|don['’]t|never|forbidden)\b)/;
/** `["a.ts", "docs/"]` is a list, where `[paths]` is a slot. */
const BRACKETED_LIST = /^\[("[^\]]+|[^\] ]*[./][^\]]*)\]$/;
const KINDS_OF_FILE = [
  {
    name: /^(?!no|never|except)(\w+ ){0,2}(tests|test files)$/i,
    globs: ['**/{test,tests,__tests__}/**', '**/{test_*,*_test.*,*.test.*,*.spec.*}'],
  },
  { name: /^(?!no|never|except)(\w+ ){0,2}(docs$|documentation\b)/i, globs: ['docs/', '**/*.md'] },
];
const LONGEST_ENTRY = 4000;

export function readScope(blocks: Block[], headingLine: number, problems: Problem[]): Pick<Spec, Side> {
  const before = problems.length;
  const placed = entriesOf(blocks, sideOfLabel).flatMap((entry) => readEntry(entry, problems));
  const on = (...sides: Placed['side'][]): Spec[Side] => {
    const parts = placed.filter(({ side }) => sides.includes(side));
    return { paths: unique(parts.flatMap(({ paths }) => paths)), prose: unique(parts.flatMap(({ prose }) => prose)) };
  };
  const forbidden = on('forbidden');
  if (problems.length === before && forbidden.paths.length + forbidden.prose.length === 0) {
    const message = 'Scope must have at least one thing forbidden. Add a line such as "Forbidden: test/".';
    problems.push({ line: headingLine, message, missing: 'forbidden' });
  }
  return { allowed: { paths: openPaths(on('allowed')), prose: on('allowed', 'remark').prose }, forbidden };
}

/**
 * Whatever is not among these is denied. So mere words, such as `total` or React/Vite, must not close everything, and
 * "the tax rule in src/tax.ts" or "its tests" must open those files too.
 */
function openPaths({ paths, prose }: Spec[Side]): string[] {
  const items = prose.flatMap((text) => text.split(/[,;]| and | or /)).map((item) => item.trim().replace(/\.$/, ''));
  const mayBeNames = (path: string): boolean => /^[A-Z]/.test(path) && items.includes(path);
  if (!paths.some((path) => pathNamedBy(path, !mayBeNames(path))?.certain)) return [];
  const kinds = KINDS_OF_FILE.filter(({ name }) => items.some((item) => name.test(item)));
  return unique([...paths, ...prose.flatMap(pathsMentionedIn), ...kinds.flatMap(({ globs }) => globs)]);
}

function readEntry({ line, field, value }: Entry<Side>, problems: Problem[]): Placed[] {
  if (value.length > LONGEST_ENTRY) {
    problems.push({ line, message: `This entry has over ${LONGEST_ENTRY} characters. Split it into bullets.` });
    return [];
  }
  const list = BRACKETED_LIST.exec(value)?.[1] ?? value;
  const text = slotIn(list);
  if (text) problems.push(slotProblem(line, 'Scope', { text, entry: field }));
  if (text || SAYS_NOTHING.test(list)) return [];
  const placed = list.split(SENTENCE_END).flatMap((sentence) => place(sentence, field));
  if (placed.some(({ side }) => side === 'unclear')) {
    problems.push({
      line,
      message: `Is ${cite(list)} allowed or forbidden? Put "Allowed:" or "Forbidden:" before it.`,
    });
  }
  return placed;
}
