import type { Spec } from '../../core/brief.ts';
import { unique } from '../../core/text.ts';
import type { Block } from '../markdown/document.ts';
import { BOX, isBold, splitLabel } from '../markdown/inline.ts';
import { checksOfCode } from './code-block.ts';
import { looksLikeCommand } from './command-or-prose.ts';
import { isFiller } from './demands.ts';
import { unwrapped } from './entries.ts';
import { demandsOf, folderNamedBy, inFolder } from './inline-commands.ts';
import { type Problem, SAYS_NOTHING, slotIn, slotProblem } from './problem.ts';
import { checksOfScript } from './script.ts';

type Verification = Pick<Spec, 'checks' | 'rubric'>;

/** In the list under this label nothing runs, whatever it looks like. */
export const RUBRIC_LABEL = 'Judged by a model:';

const BANS = /\b(do not|don['’]t|never) (run|use)\b[^.]*:\W*$/i;
const SHOWS_OUTPUT =
  /\b(output|prints?|result|response|looks? like)\b[^.,;]{0,30}:\W*$|^\W*(expected|(expected|sample|example) (output|result))\W*$/i;
const STRUCK_OUT = /~~.+?~~/g;
const MAX_CHECKS = 100;
const LONGEST_PREAMBLE = 2000;

export function readVerification(blocks: Block[], headingLine: number, problems: Problem[]): Verification {
  const before = problems.length;
  const checks: string[] = [];
  const rubric: string[] = [];
  /** A bullet that is only `cd web` holds for the bullets after it. */
  let preamble = '';
  /** The line above a list whose commands are not to be run. */
  let inert: Block | undefined;
  /** The line that says where the commands under it run. */
  let place: { lead: Block; folder: string } | undefined;
  const add = (found: string[]): void => void checks.push(...found.map((check) => inFolder(place?.folder, check)));
  const statements = unwrapped(blocks, (text) => looksLikeCommand(text) || /^(\$ |`[^`]+`$)/.test(text));
  for (const [index, block] of statements.entries()) {
    if (inert && block.depth <= inert.depth) inert = undefined;
    const followsLead = block.kind === 'code' && statements[index - 1] === place?.lead;
    if (place && block.depth <= place.lead.depth && !followsLead) place = undefined;
    if (block.kind === 'code') {
      const lead = /^.{0,200}$/.exec(statements[index - 1]?.text ?? '')?.[0] ?? '';
      const isSample =
        BANS.test(lead) ||
        (SHOWS_OUTPUT.test(lead) && !/\b(run|execute)\b/i.test(lead) && !looksLikeCommand(block.text));
      const found = isSample ? undefined : checksOfCode(block, problems);
      if (found) add(found);
      else if (block.text.trim()) rubric.push(isSample ? `${lead}\n${block.text}` : block.text);
      continue;
    }
    const text = (block.kind === 'row' ? sentenceOfRow(block) : block.text.replace(BOX, '')).replace(STRUCK_OUT, '');
    const slot = slotIn(text) ?? (inert ? undefined : slotIn(splitLabel(text)?.value ?? ''));
    if (slot) {
      problems.push(slotProblem(block.line, 'Verification', { text: slot }));
    } else if (inert) {
      rubric.push(BANS.test(inert.text) ? `${inert.text} ${text}` : text);
    } else if (!SAYS_NOTHING.test(text)) {
      const { commands, isRubric, doubt } = demandsOf(text);
      const isLeadIn = commands.length === 0 && introduces(block, statements[index + 1]);
      const folder = isLeadIn ? folderNamedBy(text) : undefined;
      if (doubt) problems.push({ line: block.line, message: doubt });
      else if (folder) place = { lead: block, folder };
      else if (isLeadIn && (BANS.test(text) || /judged by (a|the) model/i.test(text))) inert = block;
      else if (isRubric && (!isLeadIn || startsSentence(text, statements[index + 1]))) rubric.push(text);
      for (const command of commands) {
        add(checksOfScript(preamble + command, block.line, problems));
        if (/^(cd|export) [^&|;]+$/.test(command) && preamble.length < LONGEST_PREAMBLE) preamble += `${command}; `;
      }
    }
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

/** Whether a line only names or announces what follows it. */
function introduces({ kind, text, depth }: Block, next: Block | undefined): boolean {
  if (kind === 'heading' || /:[*_]*$/.test(text)) return true;
  if (!next) return false;
  const holdsNext = next.kind === 'code' || next.depth > depth;
  return (isBold(text) && depth === 0) || (holdsNext && (isFiller(text) || text.split(' ').length <= 2));
}

/** "The README must:" is the start of the prose under it, which makes no sense alone. */
function startsSentence(leadIn: string, next: Block | undefined): boolean {
  if (next?.kind !== 'text' || !leadIn.endsWith(':') || leadIn.split(' ').length <= 2 || isFiller(leadIn)) return false;
  return demandsOf(next.text).commands.length === 0;
}

function sentenceOfRow({ cells, header }: Extract<Block, { kind: 'row' }>): string {
  if (cells === header) return '';
  const column = header.findIndex((title) => /^\W*commands?\W*$/i.test(title));
  const marked = cells.map((cell, index) => {
    const isCommand = index === column ? /^[a-z.]/.test(cell) : /\s/.test(cell) && looksLikeCommand(cell);
    return isCommand && !cell.includes('`') ? `\`${cell}\`` : cell;
  });
  return marked.filter(Boolean).join(' — ');
}
