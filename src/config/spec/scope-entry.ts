import { type NamedPath, pathNamedBy } from '../markdown/paths.ts';
import { looksLikeCommand } from './command-or-prose.ts';

/** A code span, a quotation, a link, or a word with any `{a,b}` in it. */
const TOKEN = /[*_]{0,2}`+([^`]+)`+[*_]{0,2}|["“‘]([^"”’]+)["”’]|\[[^\]]*\]\([^)]*\)|(?:\{[^{}\s]*\}|[^\s,;`])+|[,;]/g;
const EDIT = '(?:edit|modif|touch|chang|alter|writ|updat)\\w*';
const VERB = `(?:${EDIT}|(?:delet|renam|mov|remov|add|creat)\\w*)`;
// "Edit or delete" covers the whole file, and "delete" alone does not.
const VERB_LIST = new RegExp(`\\b${VERB}(?:(?:, ?| or | and |, or |/)${VERB}\\b(?![./]))+`, 'gi');
const FILLER = new RegExp(
  `^(${EDIT}|do|not|dont|never|no|nothing|must|mustnt|may|can|cannot|cant|should|shall|be|is|are|you|agent|please|only|just|also|any|all|every|anything|everything|whole|entire|the|files?|folders?|director(y|ies)|dir|contents?|code|in|inside|under|within|below|of|to|at|matching|leave|alone|keep|stays?|remain|work|out|scope|off(limits)?|eg|read ?only|frozen|forbidden|allowed|untouched|unchanged|avoid|make|(limit|restrict|confine)\\w*|etc|)$`,
);
/** "package.json/package-lock.json" is two files. */
const SLASHED_FILES = /(?<![^\s,])[a-z][\w-]*\.(?:json|toml|ya?ml|md|txt|mod|lock)\/[\w-]+\.[a-z]+(?![\w/])/g;
const JOINER = /^(,|;|and|or|nor|&|\+|plus)$/i;
const REMARK =
  /(?<=\s)\(([^()]*)\)|(?:\s(?:--?|[–—#])\s|\s?—|(?<=[\w/`*]):\s|,?\s(?:because|since|as it|as they)\s).*/g;
const NARROWS =
  /\bonly\W*$|\b((only|just) (the|its)|unless|section|function|block|key|field|signatures?|public api|exports|(dev|peer)?dependencies)\b/i;

interface Token {
  start: number;
  end: number;
  text: string;
  named: NamedPath | undefined;
}

/** Splits a list such as "README.md, the public API and `docs/`" into whole paths and the rest. */
export function splitEntry(entry: string): { paths: string[]; prose: string[] } {
  const listed = listedAfterName(entry);
  if (listed) return { paths: listed, prose: [] };

  const blank = (text: string): string => ' '.repeat(text.length);
  const bare = entry
    .replace(REMARK, (remark: string) => {
      const isPartial =
        NARROWS.test(remark.replace(/read[- ]only/i, '')) && !/\b(no|not|never|because)\b/i.test(remark);
      return isPartial ? ` ${'x'.repeat(remark.length - 1)}` : blank(remark);
    })
    .replace(SLASHED_FILES, (pair) => pair.replace('/', ','))
    .replace(VERB_LIST, (verbs) => (new RegExp(EDIT, 'i').test(verbs) ? blank(verbs) : verbs));
  const paths: string[] = [];
  const spans: { start: number; end: number }[] = [];
  let previous = 'path' as 'path' | 'prose' | 'part of a file';
  for (const { joiner, tokens } of itemsOf(tokensOf(bare))) {
    const named = tokens.flatMap((token) => token.named ?? []);
    const isWhole = named.length > 0 && tokens.every((token) => token.named || FILLER.test(lettersOf(token.text)));
    // In "the API of a.ts or b.ts", b.ts is no more forbidden than a.ts.
    const isPath: boolean =
      isWhole &&
      !(previous === 'part of a file' && /and|or/.test(joiner)) &&
      (named.every(({ certain }) => certain) || previous === 'path' || /[,;]/.test(joiner));
    if (isPath) paths.push(...named.map(({ path }) => path));
    if (!isPath || named.some(({ certain }) => !certain)) {
      const [start, end] = [tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0];
      const last = spans.at(-1);
      if (last && previous !== 'path') last.end = end;
      else spans.push({ start, end });
    }
    previous = isPath ? 'path' : named.some(({ certain }) => certain) ? 'part of a file' : 'prose';
  }
  if (paths.length === 0) return { paths, prose: [entry] };
  return { paths, prose: spans.map(({ start, end }) => entry.slice(start, end)) };
}

export function pathsMentionedIn(prose: string): string[] {
  return tokensOf(prose.replace(/(?<=\s)\(|\)(?=\W|$)/g, ' ')).flatMap(({ named }) =>
    named?.certain ? [named.path] : [],
  );
}

/** "Tests: test/, e2e/" and "lock files (yarn.lock, uv.lock)". */
function listedAfterName(entry: string): string[] | undefined {
  const match =
    /^[*_]*([\w -]{1,30})(?<! (?:of|in|from))[*_]*:[*_]* (.+)$/.exec(entry) ??
    /^([\w -]{0,30}(?:files?|folders?|director(?:y|ies)|config\w*|schemas?|migrations|workflows|fixtures|docs)) \((.+)\)\.?$/i.exec(
      entry,
    );
  const [, name = '', list = ''] = match ?? [];
  if (!match || NARROWS.test(name) || /\b(delet|renam|mov|remov|add|creat)/i.test(name)) return undefined;
  const { paths, prose } = splitEntry(list);
  return prose.length === 0 ? paths : undefined;
}

function tokensOf(text: string): Token[] {
  const matches = [...text.matchAll(TOKEN)];
  return matches.map((match, index) => {
    const [typed, code, quoted] = match;
    const literal = code ?? quoted;
    const isCommand = literal !== undefined && /\s/.test(literal) && looksLikeCommand(literal);
    const isFolder =
      /^(folder|directory|dir)\b/i.test(matches[index + 1]?.[0] ?? '') && /^[\w.-]+$/.test(literal ?? typed);
    const word = isFolder && !FILLER.test(lettersOf(typed)) ? `${literal ?? typed}/` : (literal ?? typed);
    const isGuess = isFolder && literal === undefined && !pathNamedBy(typed, false);
    const found = isCommand ? undefined : pathNamedBy(word, literal !== undefined);
    const named = found && isGuess ? { ...found, certain: false } : found;
    return { start: match.index, end: match.index + typed.length, text: typed, named };
  });
}

function itemsOf(tokens: Token[]): { joiner: string; tokens: Token[] }[] {
  const items = [{ joiner: '', tokens: [] as Token[] }];
  for (const token of tokens) {
    if (JOINER.test(token.text)) items.push({ joiner: token.text.toLowerCase(), tokens: [] });
    else items.at(-1)?.tokens.push(token);
  }
  return items.filter((item) => item.tokens.length > 0);
}

function lettersOf(word: string): string {
  return word.toLowerCase().replace(/[^\p{L}\d]/gu, '');
}
