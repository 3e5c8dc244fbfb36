import { forEachChild, type PipelineNode, parse, type Statement, type SyntaxNode } from 'unbash';
import { looksLikeProse } from './command-or-prose.ts';
import { cite, type Problem, slotIn, slotProblem } from './problem.ts';

/** What a statement leaves behind for the statements after it. */
interface Setting {
  text: string;
  /** It is the `cd` of "cd web && npm test", which a later line's own `cd` replaces. */
  isPassing: boolean;
}

const SETS_STATE =
  /^(cd|pushd|popd|export|unset|source|\.|set|shopt|umask|ulimit|eval|trap|declare|readonly|(nvm|fnm) use|(conda|mamba|micromamba) activate)(\s|$)/;
const STRICTNESS = /^set( +(-[euxv]*o +(pipefail|errexit|nounset|xtrace)|-[euxv]+))+$/;
const MOVES = /^(cd|pushd|popd)(\s|$)/;
const REMARKED = /^(-|\/\/|\d+\.) |\s(→|✓|(must|should) (pass|succeed|exit|be))/;
const MAX_STATEMENTS = 200;

/** Splits a shell script into checks that each run by themselves, with the `cd` and `export` lines that they rely on. */
export function checksOfScript(script: string, firstLine: number, problems: Problem[]): string[] {
  const before = problems.length;
  const lineAt = (offset: number): number => firstLine + script.slice(0, offset).split('\n').length - 1;
  const { commands, errors = [] } = parse(script);
  if (commands.length > MAX_STATEMENTS) {
    problems.push({
      line: firstLine,
      message: `This block has over ${MAX_STATEMENTS} commands. Move them to a script.`,
    });
    return [];
  }
  const slots = script.split('\n').flatMap((line, index) => {
    const text = slotIn(line);
    return text && !script.includes('<<') ? [slotProblem(firstLine + index, 'Verification', { text })] : [];
  });
  problems.push(...slots);
  for (const statement of slots.length > 0 ? [] : commands) {
    const fault = faultIn(script.slice(statement.pos, statement.end), statement);
    if (fault) problems.push({ line: lineAt(statement.pos), message: fault });
  }
  if (errors[0] && problems.length === before) {
    problems.push({ line: lineAt(errors[0].pos), message: `This is not a whole shell command: ${errors[0].message}.` });
  }
  return problems.length > before ? [] : split(script, commands);
}

/** Whether a shell would wait for more lines. */
export function isUnfinished(script: string): boolean {
  const parsed = parse(script);
  return script.endsWith('\\') || !!parsed.errors?.length || heredocsIn(parsed).some(({ closing }) => !closing);
}

function faultIn(text: string, statement: Statement): string | undefined {
  const unquoted = text.replace(/"[^"]*"|'[^']*'|\s#.*/g, '');
  const slot = /(?<!<)<[a-z][\w -]*\w>|\{\{[^{}]+\}\}/i.exec(unquoted)?.[0];
  if (slot && !/\{\{\s*(\.|json|range)/.test(slot))
    return `This command still has the template's ${cite(slot)}. Fill it in.`;
  if (/[“”‘’]|\s[–—]\w/.test(unquoted))
    return `${cite(text)} has typographic quotes or dashes. Retype them as plain ones.`;
  if (looksLikeProse(text) || (!text.startsWith('echo') && REMARKED.test(unquoted.split('\n', 1)[0] ?? '')))
    return `${cite(text)} reads as a sentence. Move the words out of the code, or put # before them.`;
  if (heredocsIn(statement).some(({ closing }) => !closing))
    return `The here-document of ${cite(text)} is never closed.`;
  return undefined;
}

function split(script: string, statements: readonly Statement[]): string[] {
  const checks: string[] = [];
  let settings: Setting[] = [];
  for (const { text, parts, isLast } of grouped(script, statements)) {
    if (/^(cd|pushd) +(?!["']?\.\.|-)/.test(text)) settings = settings.filter(({ isPassing }) => !isPassing);
    const setters = parts.filter((part) => setsState(part, script));
    const onlySets = parts.length > 0 && setters.length === parts.length;
    // A last `source check.sh` prepares nothing, so it is the check.
    if (!onlySets || (isLast && /^(source|\.|eval) /.test(text) && !text.endsWith('activate'))) {
      const needed = settings.filter((setting) => !STRICTNESS.test(setting.text) || /\b(do|then)\s|[({]\s/.test(text));
      const body =
        needed.length > 0 && /\n|\|\||;/.test(text) ? `{ ${text}${text.includes('\n') ? '\n' : '; '}}` : text;
      checks.push([...needed.map((setting) => setting.text), body].join(' && '));
    }
    for (const part of setters) {
      const source = script.slice(part.pos, part.end);
      settings.push({ text: source, isPassing: !onlySets && MOVES.test(source) });
    }
  }
  return checks;
}

/** Statements that cannot run apart stay together: one that reads `$?`, and all that follow a background job. */
function grouped(
  script: string,
  statements: readonly Statement[],
): { text: string; parts: readonly PipelineNode[]; isLast: boolean }[] {
  const groups: { first: Statement; end: number; size: number }[] = [];
  for (const statement of statements) {
    const end = Math.max(statement.end, ...heredocsIn(statement).map(({ closing }) => closing?.end ?? 0));
    const last = groups.at(-1);
    const isTied = script.slice(statement.pos, statement.end).includes('$?');
    if (last && (last.first.background || isTied || statement.pos < last.end)) {
      Object.assign(last, { end: Math.max(end, last.end), size: last.size + 1 });
    } else {
      groups.push({ first: statement, end, size: 1 });
    }
  }
  return groups.map(({ first, end, size }, index) => {
    const typed = script.slice(first.pos, end).trimEnd();
    const isPlain = !/["'#]|<</.test(typed);
    const text = isPlain ? typed.replace(/ +\\\n\s*|(?<=&&|\|) *\n\s*/g, ' ') : typed;
    const parts = size > 1 ? [] : chainOf(first, script);
    // Without `set -e`, only the last line of a group would count.
    return {
      text: first.background && size > 1 ? `set -e\n${text}` : text,
      parts,
      isLast: index === groups.length - 1,
    };
  });
}

/** The commands of "a && b" that are sure to have run when it passes. */
function chainOf({ command }: Statement, script: string): readonly PipelineNode[] {
  if (command.type !== 'AndOr') return [command];
  if (command.operators.every((operator) => operator === '&&')) return command.commands;
  const last = command.commands.at(-1);
  return last && /^exit\b/.test(script.slice(last.pos, last.end)) ? command.commands.slice(0, -1) : [];
}

function setsState(node: PipelineNode, script: string): boolean {
  if (node.type === 'Function') return true;
  return node.type === 'Command' && (!node.name || SETS_STATE.test(script.slice(node.pos, node.end)));
}

function heredocsIn(node: SyntaxNode): Extract<SyntaxNode, { type: 'HereDoc' }>[] {
  const found = node.type === 'HereDoc' ? [node] : [];
  forEachChild(node, (child) => found.push(...heredocsIn(child)));
  return found;
}
