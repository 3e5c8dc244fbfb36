import { unemphasised } from '../markdown/inline.ts';
import { looksLikeCommand, startsWithProgram } from './command-or-prose.ts';
import { type Demands, FAILS, isFiller, onlyMentions, PASSES, PROSE_ONLY } from './demands.ts';
import { cite } from './problem.ts';

const LABEL = /^[*_]*[A-Za-z][\w -]{0,40}?[*_]*(?::[*_]*| [-–—=]) +/;
const RUN =
  /^(?:(?:then|and|also|first|finally),? )?(?:run|execute|(?:ensure|make sure|check|verify|confirm)(?: that)?):? +/i;
const REMARK = / \([^()$]*\)\.?$/;
const INVOCATION =
  /\b((npm|pnpm|yarn|bun) (test|run [\w:-]+)|npx [\w-]+|(cargo|dotnet|mvn|gradle|deno) (test|build|check|clippy)|go (test|vet) \.|make (test|check|lint)\b|[Rr]un (pytest|tox|tsc|rspec|jest|vitest))/;

/** Reads a line that marks nothing as code: "npm test", "Lint: make lint", "Run pytest.", or prose. */
export function demandsOfBareText(typed: string): Demands {
  const text = unemphasised(typed);
  const label = looksLikeCommand(text) ? '' : (LABEL.exec(text)?.[0] ?? '');
  if (onlyMentions(label.replace(':', ''))) return PROSE_ONLY;
  const said = text.slice(label.length).replace(RUN, '');
  if (said.startsWith('$ ')) return { commands: [said.slice(2)], isRubric: false };

  const unquoted = said.replace(/"[^"]*"|'[^']*'/g, (quoted) => 'x'.repeat(quoted.length));
  const end = (PASSES.exec(unquoted) ?? REMARK.exec(unquoted))?.index ?? said.length;
  const tail = said.slice(end);
  // Editors curl the quotes of what is not marked as code.
  const command = said
    .slice(0, end)
    .replace(/(?<=[\w"'])\.$/, '')
    .replace(/[“”]/g, '"')
    .replace(/[‘’]/g, "'");
  const isOneCommand = !/,\s|\s[-–—→]\s/.test(unquoted.slice(0, end)) && looksLikeCommand(command);
  // "make lint passes" names a command, and "make tests pass" does not.
  const isSure = !tail || startsWithProgram(command) || (/^\S+ \S+$|[/=]|\s-/.test(command) && !/^ pass\b/.test(tail));
  if (isOneCommand && isSure && !FAILS.test(tail)) return { commands: [command], isRubric: !isFiller(tail) };

  const invocation = INVOCATION.exec(text);
  const seemsOne = invocation
    ? !onlyMentions(text.slice(0, invocation.index))
    : startsWithProgram(said) && /\s--?\w|^\.\/|^\S+ \S*[/.]\w/.test(said);
  const doubt = `${cite(text)} seems to hold a command. Put the command in backticks, so that Loop runs just that.`;
  return seemsOne ? { ...PROSE_ONLY, doubt } : PROSE_ONLY;
}
