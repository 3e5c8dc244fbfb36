import type { Block } from '../markdown/document.ts';
import { looksLikeCommand, looksLikeProse, startsWithProgram } from './command-or-prose.ts';
import { cite, type Problem, slotIn } from './problem.ts';
import { checksOfScript, isUnfinished } from './script.ts';

const SHELLS = /^(bash|sh|zsh|shell|shellscript|shellsession|console|terminal|fish|ksh|powershell|pwsh|ps1?|cmd|bat)$/;
const PLAIN = /^(|text|txt|plain|plaintext|none|code)$/;
const PROMPT =
  /^\s*(?:(?:\([\w.-]+\) )?(?:[\w.-]+@[\w.-]+[^$%\n]{0,80})?[$%❯➜]|PS(?: [^>\n]{1,80})?>|[A-Z]:\\[^>\n]{0,80}>)(?: +|$)/;
const MAX_LINES = 500;

/** The checks in a block of code. Undefined when it holds something else: a sample of code or output, or prose. */
export function checksOfCode(block: Extract<Block, { kind: 'code' }>, problems: Problem[]): string[] | undefined {
  const firstLine = block.line + (block.fenced ? 1 : 0);
  const lines = block.text.split('\n');
  const said = lines.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'));
  const [first = ''] = said;
  const prompt = first.startsWith('> ') ? /^\s*> +/ : PROMPT;
  const isTranscript = prompt.test(first);
  if (!isTranscript && !isScript(said, block.language)) {
    const hidden =
      /^(ya?ml|toml|ini)$/.test(block.language) || PLAIN.test(block.language) ? lines.findIndex(holdsCommand) : -1;
    if (hidden < 0) return undefined;
    problems.push({
      line: firstLine + hidden,
      message: 'This seems to hold a command. Put it alone on a line of a bash fence.',
    });
    return [];
  }
  if (lines.length > MAX_LINES) {
    problems.push({ line: block.line, message: `This block has over ${MAX_LINES} lines. Move them to a script.` });
    return [];
  }

  let unfinished = '';
  const typed = lines.map((line, index) => {
    const isOutput = !unfinished && isTranscript && !prompt.test(line);
    if (isOutput && isUnprompted(line)) {
      problems.push({
        line: firstLine + index,
        message: `Is ${cite(line)} a command or output? Put "$ " before it, or remove it.`,
      });
    }
    if (isOutput) return '';
    const text = unfinished ? line.replace(isTranscript ? /^> ?/ : /^/, '') : line.replace(prompt, '');
    const command = (unfinished + text).replace(/\\ +$/, '\\');
    const kept = command.slice(unfinished.length);
    unfinished = isUnfinished(command) ? `${command}\n` : '';
    return kept;
  });
  return checksOfScript(typed.join('\n'), firstLine, problems);
}

function isScript(lines: string[], language: string): boolean {
  const [first = ''] = lines;
  if (SHELLS.test(language) || looksLikeCommand(first)) return true;
  if (!PLAIN.test(language)) return false;
  return (
    lines.some(looksLikeCommand) || slotIn(first) !== undefined || (/^[a-z_./]/i.test(first) && !looksLikeProse(first))
  );
}

function holdsCommand(line: string): boolean {
  const value = line
    .trim()
    .replace(/^([-*]|\d+\.) +/, '')
    .replace(/^[\w-]+ ?[:=] */, '')
    .replace(/^["']|["']$/g, '');
  return startsWithProgram(value) && value.includes(' ') && looksLikeCommand(value);
}

/** Tools begin some lines of their output with their own name. */
function isUnprompted(line: string): boolean {
  return (
    /^\S/.test(line) &&
    startsWithProgram(line) &&
    looksLikeCommand(line) &&
    !/\b(warn|err|error|notice|info|v?\d+\.\d+)/i.test(line)
  );
}
