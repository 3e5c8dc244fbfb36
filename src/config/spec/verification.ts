import type { Spec } from '../../core/brief.ts';
import { unique } from '../../core/text.ts';
import type { Block } from '../markdown/document.ts';
import { BOX, isBold, splitLabel } from '../markdown/inline.ts';
import { checksOfCode } from './code-block.ts';
import { looksLikeCommand } from './command-or-prose.ts';
import { unwrapped } from './entries.ts';
import { type Problem, slotIn, slotProblem } from './problem.ts';
import { checksOfScript } from './script.ts';
import { demandsOf, isFiller } from './sentence.ts';

export type Verification = Pick<Spec, 'checks' | 'rubric'>;

/** Under this label nothing runs, whatever it looks like. */
export const RUBRIC_LABEL = 'Judged by a model:';

const INTRODUCES_SAMPLE =
  /\b(output|prints?|result|response|looks? like|(do not|don['’]t|never) run)\b[^.,;]{0,30}:\W*$|^\W*expected\W*$|^\W*(expected|sample|example) (output|result)\W*$/i;
const MAX_CHECKS = 100;
const LONGEST_SENTENCE = 4000;

export function readVerification(blocks: Block[], headingLine: number, problems: Problem[]): Verification {
  const before = problems.length;
  const checks: string[] = [];
  const rubric: string[] = [];
  /** A bullet that is only `cd web` holds for the bullets after it. */
  let preamble = '';
  let isJudged = false;
  const statements = unwrapped(blocks, (text) => looksLikeCommand(text) || /^(\$ |`[^`]+`$)/.test(text));
  for (const [index, block] of statements.entries()) {
    const { line } = block;
    if (block.kind === 'code') {
      const isSample =
        INTRODUCES_SAMPLE.test(statements[index - 1]?.text.slice(-200) ?? '') && !block.language.endsWith('sh');
      const isBanned = /\b(do not|don['’]t|never) run\b[^.]*:\W*$/i.test(statements[index - 1]?.text.slice(-200) ?? '');
      const found = isSample || isBanned ? undefined : checksOfCode(block, problems);
      if (found) checks.push(...found);
      else rubric.push([statements[index - 1]?.text.match(/^.*:\W*$/)?.[0], block.text].filter(Boolean).join('\n'));
      continue;
    }
    const text = block.kind === 'row' ? sentenceOfRow(block) : block.text.replace(BOX, '');
    const isLeadIn =
      block.kind === 'heading' || /:[*_]*$/.test(text) || (isBold(text) && statements[index + 1] !== undefined);
    if (block.depth === 0 && block.kind !== 'row') isJudged = isLeadIn && /judged by (a|the) model/i.test(text);
    const slot = slotIn(text) ?? slotIn(splitLabel(text)?.value ?? '');
    if (slot) {
      problems.push(slotProblem(line, 'Verification', { text: slot }));
      continue;
    }
    const { commands, isRubric, doubt } =
      isJudged || text.length > LONGEST_SENTENCE ? { commands: [], isRubric: true, doubt: undefined } : demandsOf(text);
    if (doubt) problems.push({ line, message: doubt });
    for (const command of commands) {
      checks.push(...checksOfScript(preamble + command, line, problems));
      if (/^(cd|export) [^&|;]+$/.test(command) && preamble.length < LONGEST_SENTENCE) preamble += `${command}; `;
    }
    const onlyIntroduces =
      commands.length === 0 && (isLeadIn || (/following|below|these/i.test(text) && isFiller(text)));
    const isListed = isJudged && block.depth > 0;
    if (text && isRubric && !doubt && (isListed || !onlyIntroduces)) rubric.push(text);
  }

  const found = { checks: unique(checks), rubric: unique(rubric) };
  if (found.checks.length > MAX_CHECKS) {
    problems.push({
      line: headingLine,
      message: `Verification has over ${MAX_CHECKS} commands. Move them to a script.`,
    });
  } else if (problems.length === before && checks.length + rubric.length === 0) {
    const message = 'Verification is empty. Give the commands that must pass, or a rubric for a model to judge.';
    problems.push({ line: headingLine, message, missing: 'body' });
  }
  return found;
}

function sentenceOfRow({ cells, header }: Extract<Block, { kind: 'row' }>): string {
  if (cells === header) return '';
  const column = header.findIndex((title) => /command/i.test(title));
  const marked = cells.map((cell, index) => {
    const isCommand = looksLikeCommand(cell) && (index === column || /\s/.test(cell));
    return isCommand && !cell.includes('`') ? `\`${cell}\`` : cell;
  });
  return marked.filter(Boolean).join(' — ');
}
