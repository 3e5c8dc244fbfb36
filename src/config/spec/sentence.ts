import { CODE_SPAN, splitLabel, unemphasised } from '../markdown/inline.ts';
import { pathNamedBy } from '../markdown/paths.ts';
import { looksLikeCommand, looksLikeProse, startsWithProgram } from './command-or-prose.ts';
import { cite } from './problem.ts';

/** What one line or bullet of the Verification section asks for. */
export interface Demands {
  commands: string[];
  /** It also asks for something that no exit code shows. */
  isRubric: boolean;
  /** Why it cannot be told which it is. */
  doubt?: string;
}

const FILLER =
  /\b(run(s|ning)?|execute|then|and|also|first|finally|next|both|all|each|every|the|a|these|this|following|below|of|it|they|that|to|with|without|via|using|use|by|in|from|repo(sitory)?|project|root|order|commands?|checks?|verif(y|ied|ication)|ensure|confirm|make sure|must|should|needs?|has|have|be|is|are|stays?|still|pass(es|ing)?|succeeds?|success(ful(ly)?)?|exits?|returns?|code|status|zero|0|green|clean(ly)?|no|errors?|failures?|unit|tests?|suite|lint(er|ing)?|types?|build|expect(ed)?|ok)\b/gi;
const PASSES =
  /\s+(?:[-–—→(]\s*)?(?:(?:must|should|has to|needs to|still)\s+)*(?:pass(?:es)?|succeeds?|exits?|returns?|(?:is|be|stays?) (?:green|clean))\b.*$/i;
const RUNS =
  /^(?:(?:then|and|also|first|finally),?\s+)?(?:run|execute|ensure(?: that)?|make sure(?: that)?|(?:check|verify|confirm) that):?\s+/i;
const MENTIONS =
  /\b(not|never|dont|don['’]t|without|avoid|instead of|rather than|no longer|skip|(document|mention|explain|describe|contain|include|show|list|say|print|output|recommend|replace|remove|suggest)s?)\b[^.;,:]*$/i;
const INVOCATION =
  /\b((npm|pnpm|yarn|bun) (test|run [\w:-]+)|npx [\w-]+|(cargo|dotnet|mvn|gradle|deno) (test|build|check|clippy)|go (test|vet) \.|make (test|check|lint)\b|[Rr]un (pytest|tox|tsc|rspec|jest|vitest))/;
const MUST_FAIL =
  /^\W*(?:(?:must|should|has to)\s+)?(?:fails?\b|exits? (?:with )?(?:code |status )?(?:[1-9]|non-?zero))(?!.*\b(pass|after))/i;
const FINDS_NOTHING = /\b(nothing|empty|no (match|result|output|hit|line|occurrence)\w*)\b/i;

export function demandsOf(text: string): Demands {
  const spans = [...text.matchAll(CODE_SPAN)];
  return spans.length > 0 ? demandsOfSpans(text, spans) : demandsOfBareText(text);
}

/** Whether the words say no more than "run it, and it must pass". */
export function isFiller(text: string): boolean {
  return !/[\p{L}\d]/u.test(text.replace(FILLER, ''));
}

function demandsOfSpans(text: string, spans: RegExpExecArray[]): Demands {
  const commands: string[] = [];
  let rest = text;
  for (const { 0: span, 2: typed = '', index } of spans) {
    const code = typed.trim().replace(/^\$ +/, '');
    const before = text.slice(0, index).replace(CODE_SPAN, '_');
    const after = text.slice(index + span.length);
    const isSetOff = /(^|[:—–(]|\s-)[\s*_\p{So}\ufe0f]*$/u.test(before) && /^[\s*_]*($|[.:(—–)#]|-\s)/.test(after);
    const isCued =
      /\b(run|running|execute|via):?\s*$/i.test(before) || PASSES.exec(after.replace(/^[*_]+/, ''))?.index === 0;
    const isChained = commands.length > 0 && /_[\s,]*(and|then|and then|,)\s*$/.test(before);
    const isAlone = !/[\p{L}\d]/u.test(text.replace(span, ''));
    const isCommand = looksLikeCommand(code) || (startsWithProgram(code) && !looksLikeProse(code));
    const isTold = isAlone || /\b(run|execute|command):?[\s*_]*$/i.test(before);
    const stands = isCommand
      ? /\s|^\.\//.test(code) || isSetOff || isCued || isChained || isFiller(text.replace(CODE_SPAN, ''))
      : mayBeCommand(code) &&
        (isTold || (/\s/.test(code) && (isSetOff || /^\s*(\w+ )?(pass|succeed|exit)/.test(after))));
    if (!stands || (/^(true|false)$/.test(code) && !isTold) || MENTIONS.test(before)) continue;
    if (MUST_FAIL.test(after) || (/^(git )?(grep|rg) /.test(code) && FINDS_NOTHING.test(after))) {
      return {
        commands: [],
        isRubric: false,
        doubt: `A check passes when it exits 0. If ${cite(code)} must not, write "! " before it.`,
      };
    }
    const folder = /\b(?:in|from|inside) (?:the )?`([\w./-]+)`/.exec(text.replace(span, ''))?.[1];
    const isElsewhere =
      folder &&
      /\/$|^[\w-]+(\/[\w-]+)*$/.test(folder) &&
      isFiller(text.replace(CODE_SPAN, '').replace(/folder|directory/, ''));
    commands.push(isElsewhere ? `cd ${folder} && ${code}` : code);
    rest = rest.replace(span, '');
  }
  if (commands.length === 0) {
    const bare = demandsOfBareText(text);
    return bare.commands.length > 0 && /`.*`/.test(text) && !/[=$]/.test(text)
      ? { commands, isRubric: true, doubt: whereDoesItEnd(text) }
      : bare.commands.length > 0
        ? bare
        : { commands, isRubric: true };
  }
  const label = splitLabel(rest);
  const isNamed = label && label.label.split(/\s+/).length <= 3 && isFiller(label.value);
  return { commands, isRubric: !isNamed && !isFiller(rest) };
}

/** Not a file, a call such as `total()`, or words. */
function mayBeCommand(code: string): boolean {
  const isFile = !/\s/.test(code) && pathNamedBy(code, true)?.certain;
  return (
    /^[a-z$"][^\s(]*(\s|$)|^[A-Z_]+=/.test(code) && !isFile && !looksLikeProse(code) && !/\s(===?|=>|=)\s/.test(code)
  );
}

function demandsOfBareText(typed: string): Demands {
  const text = unemphasised(typed);
  const prompted = /^\$ +(.+)/.exec(text)?.[1];
  if (prompted) return { commands: [prompted], isRubric: false };
  const label = splitLabel(text);
  const hasLabel =
    label &&
    /^[*_]*[A-Za-z][\w -]*[*_]*$/.test(label.label) &&
    !/^[*_]*(=|\S)/.test(text.slice(label.label.length).replace(/^:[*_]*\s|^\s/, ' ')) &&
    !startsWithProgram(text);
  const said = (hasLabel ? label.value : text).replace(RUNS, '').replace(/^\$ +/, '');
  const tail = PASSES.exec(said)?.[0] ?? /\s+\([^()$]*\)\.?$/.exec(said)?.[0] ?? '';
  const command = said
    .slice(0, said.length - tail.length)
    .replace(/(?<=[\w"'])\.$/, '')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'");
  const isPlain = !/,\s|\s[-–—→]\s/.test(command.replace(/"[^"]*"|'[^']*'/g, ''));
  const isSure = !tail || startsWithProgram(command) || /^(make|go|just) \S+( \S*[/.]\S*)?$/.test(command);
  if (
    isPlain &&
    isSure &&
    looksLikeCommand(command) &&
    !MUST_FAIL.test(tail) &&
    !MENTIONS.test(hasLabel ? label.label : '')
  ) {
    return { commands: [command], isRubric: !isFiller(tail) };
  }
  const invocation = INVOCATION.exec(text);
  const seemsOne = invocation
    ? !MENTIONS.test(text.slice(0, invocation.index))
    : startsWithProgram(said) && /\s-|^\.\//.test(said);
  return { commands: [], isRubric: true, ...(seemsOne && { doubt: whereDoesItEnd(text) }) };
}

function whereDoesItEnd(text: string): string {
  return `${cite(text)} seems to hold a command. Put the whole command in backticks, so that Loop runs just that.`;
}
