import { CODE_SPAN, splitLabel } from '../markdown/inline.ts';
import { pathNamedBy } from '../markdown/paths.ts';
import { demandsOfBareText } from './bare-commands.ts';
import { looksLikeCommand, looksLikeProse, startsWithProgram } from './command-or-prose.ts';
import { type Demands, FAILS, isFiller, mustPass, onlyMentions, PROSE_ONLY } from './demands.ts';
import { cite } from './problem.ts';

const FINDS_NOTHING = /\b(nothing|empty|no (match|result|output|hit|line|occurrence)\w*)\b/i;
/** "Expected: exit 0" speaks of another line's command. */
const EXPECTS_ZERO = /^\W*exits? (with )?(code |status )?0\b`?[^`]*$/i;
/** A server or a watcher, which never exits. */
const STAYS_UP = /^(\w+ (run )?(dev|serve|watch)|.* (runserver|--watch))( |$)/;
const IN_FOLDER = /\b(?:in|from|inside) (?:the )?`([\w-]+(?:\/[\w-]+)*\/?)`/i;
const LONGEST_SENTENCE = 2000;

/** A code span, with the words around it. Other spans among those are `_`. */
interface Span {
  code: string;
  before: string;
  after: string;
}

/** Reads a line or bullet of the Verification section. */
export function demandsOf(text: string): Demands {
  if (text.length > LONGEST_SENTENCE) return PROSE_ONLY;
  if (EXPECTS_ZERO.test(splitLabel(text)?.value ?? '')) return { commands: [], isRubric: !isFiller(text) };
  if (!text.includes('`')) return demandsOfBareText(text);
  const spans = [...text.matchAll(CODE_SPAN)].map(({ 0: typed, 2: code = '', index }) => ({
    typed,
    code: code.trim().replace(/^\$ +/, ''),
    before: text.slice(0, index).replace(CODE_SPAN, '_'),
    after: text.slice(index + typed.length).replace(CODE_SPAN, '_'),
  }));
  const commands = spans.filter((span) => isCommand(span) && !onlyMentions(span.before, span.after));
  if (commands.length === 0) {
    const bare = demandsOfBareText(text.replace(CODE_SPAN, '$2'));
    const isPartlyMarked = bare.commands.some(
      (command) => /\s/.test(command) && !spans.some(({ code }) => code === command),
    );
    const doubt = `Put the whole command of ${cite(text)} in backticks, so that Loop runs just that.`;
    return isPartlyMarked ? { ...PROSE_ONLY, doubt } : PROSE_ONLY;
  }
  const inverted = commands.find(
    ({ code, after }) => FAILS.test(after) || (/^(git )?(grep|rg) /.test(code) && FINDS_NOTHING.test(after)),
  );
  if (inverted) {
    const doubt = `A check passes when it exits 0. If ${cite(inverted.code)} must not, write "! " before it.`;
    return { ...PROSE_ONLY, doubt };
  }

  const rest = commands.reduce((words, { typed }) => words.replace(typed, ''), text);
  const folder = folderNamedBy(rest);
  return { commands: commands.map(({ code }) => inFolder(folder, code)), isRubric: !folder && !saysNoMore(rest) };
}

/** Where commands are to run, if the words say that and no more: "In `web/`, run:" or "Backend (from `api/`):". */
export function folderNamedBy(words: string): string | undefined {
  // "The tests in `test/`" says where they lie.
  if (/\b(tests?|specs?|files?|errors?|warnings?) (in|inside|from) /i.test(words)) return undefined;
  return saysNoMore(words.replace(IN_FOLDER, '')) ? IN_FOLDER.exec(words)?.[1] : undefined;
}

export function inFolder(folder: string | undefined, command: string): string {
  if (!folder || command.startsWith('cd ')) return command;
  return `cd ${folder} && ${/\n|\|\|/.test(command) ? `{ ${command}\n}` : command}`;
}

/** Whether the words around a command at most give it a name. */
function saysNoMore(words: string): boolean {
  const named = splitLabel(words);
  return isFiller(words) || (named !== undefined && named.label.split(/\s+/).length <= 3 && isFiller(named.value));
}

/** The less a span looks like a command, the more clearly the words around it must say that it is one. */
function isCommand({ code, before, after }: Span): boolean {
  const isAlone = !/[\p{L}\d_]/u.test(before + after);
  const isTold = isAlone || /\b(run|running|execute|command):?[\s*]*$/i.test(before);
  const isSetOff = /(^|[:—–(]|\s-)[\s*\p{So}\ufe0f]*$/u.test(before) && /^[\s*]*($|[.:(—–)#]|-\s)/.test(after);
  const isRequired = mustPass(after);
  const hasArguments = /\s/.test(code);
  if (/^(true|false)$/.test(code)) return isAlone;
  if (STAYS_UP.test(code) && !isRequired && !isFiller(before + after)) return false;
  if (looksLikeCommand(code) || (startsWithProgram(code) && !looksLikeProse(code))) {
    const isChained = /_[\s,]*(and|then|and then|,)\s*$/.test(before) && /\b(run|pass)/i.test(before + after);
    return (
      hasArguments || code.startsWith('./') || isTold || isSetOff || isRequired || isChained || isFiller(before + after)
    );
  }
  return mayBeCommand(code) && (isTold || (hasArguments && (isSetOff || isRequired)));
}

/** Not a file, a call such as `total()`, a comparison, or words. */
function mayBeCommand(code: string): boolean {
  const isFile = !/\s/.test(code) && pathNamedBy(code, true)?.certain;
  return (
    /^[a-z$"][^\s(]*(\s|$)|^[A-Z_]+=|^\w+ (-|\S+\.\w)/.test(code) &&
    !isFile &&
    !looksLikeProse(code) &&
    !/\s(={1,3}|=>)\s/.test(code)
  );
}
