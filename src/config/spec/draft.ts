import { oneLine, printable } from '../../core/text.ts';
import { readMarkdown } from '../markdown/document.ts';
import { splitLabel } from '../markdown/inline.ts';
import { LABEL_RANK, SECTION_NAMES, type Section, type SectionName, sectionsOf } from '../markdown/sections.ts';
import { bodyOf, type Draft, entryOf } from './draft-text.ts';
import type { Problem } from './problem.ts';
import { readSpec } from './read.ts';
import { REPEAT } from './termination.ts';

export type { Draft };

/**
 * A LOOP_SPEC.md from a draft. Of an `existing` text it fills only the gaps: slots, and what is missing.
 * What the user wrote stays, even where it is a problem, such as a range for the cap.
 */
export function writeSpec(draft: Draft, existing = ''): string {
  const eol = existing.includes('\r\n') ? '\r\n' : '\n';
  const bom = existing.startsWith('\ufeff') ? '\ufeff' : '';
  const { spec, problems, understood } = readSpec(existing);
  if (spec) return existing;
  const start = existing.trim() ? existing.slice(bom.length) : `# Loop: ${titleOf(draft.goal)}\n`;
  let lines = start.split(/\r\n?|\n/);
  // A slot that is gone may uncover another, or leave its section empty.
  for (let round = 0; round < 3; round++) lines = withoutSlots(lines, draft);
  const isUnlimited = understood.allowed.paths.length + understood.allowed.prose.length === 0;
  const wantsAllowed = isUnlimited && problems.some(({ slot }) => slot?.entry === 'allowed');
  for (const name of SECTION_NAMES) {
    lines = withSection(lines, name, draft, name === 'Scope' && wantsAllowed ? ['allowed'] : []);
  }
  return bom + lines.join(eol) + (lines.at(-1) === '' ? '' : eol);
}

function titleOf(goal: string): string {
  return oneLine(printable(goal).trim().split('\n', 1)[0] ?? '', 60).replaceAll('<!--', '');
}

function withoutSlots(lines: string[], draft: Draft): string[] {
  const edited: (string | undefined)[] = [...lines];
  for (const { line, slot } of readSpec(lines.join('\n')).problems) {
    const typed = edited[line - 1];
    const at = slot ? (typed?.toLowerCase().replaceAll('\u00a0', ' ').lastIndexOf(slot.text.toLowerCase()) ?? -1) : -1;
    if (!slot || typed === undefined || at < 0) continue;
    const number = slot.entry === 'maxCycles' ? draft.maxCycles : slot.entry === 'noProgress' ? REPEAT : undefined;
    const filled = typed.slice(0, at) + (number ?? '') + typed.slice(at + slot.text.length);
    const isBare =
      !/[\p{L}|]/u.test(filled) ||
      (/^\s*[-*+] /.test(filled) && splitLabel(filled.replace(/^\s*. /, ''))?.value === '');
    const holdsOthers = (lines[line] ?? '').search(/\S/) > typed.search(/\S/);
    edited[line - 1] = !number && isBare && !holdsOthers ? undefined : filled.trimEnd();
  }
  const kept = edited.filter((line) => line !== undefined);
  if (kept.length === lines.length) return kept;
  const emptied = readMarkdown(kept.join('\n')).blocks.filter((block) => block.kind === 'code' && !block.text.trim());
  return kept.filter((_, index) => !emptied.some(({ line, lastLine }) => index >= line - 1 && index < lastLine));
}

function withSection(lines: string[], name: SectionName, draft: Draft, wanted: 'allowed'[]): string[] {
  const text = lines.join('\n');
  const sections = sectionsOf(readMarkdown(text));
  const section = sections.find((candidate) => candidate.name === name);
  if (!section) {
    const later = SECTION_NAMES.slice(SECTION_NAMES.indexOf(name) + 1);
    const next = sections.find((candidate) => later.includes(candidate.name));
    const rank = (next ?? sections.at(-1))?.rank ?? 2;
    const heading = rank < LABEL_RANK ? `${'#'.repeat(rank)} ${name}` : `**${name}**`;
    return inserted(lines, next ? next.line - 1 : lines.length, `\n${heading}\n${bodyOf(name, draft)}`);
  }
  const missing = readSpec(text).problems.flatMap((problem) => (isIn(section, problem) && problem.missing) || []);
  const gaps = [...wanted, ...missing];
  if (gaps.length === 0) return lines;
  const isEmpty = gaps.includes('body') || section.blocks.length === 0;
  const added = isEmpty
    ? bodyOf(name, draft)
    : gaps.map((gap) => (gap === 'body' ? '' : entryOf(gap, draft))).join('\n');
  const last = lines.slice(0, section.lastLine).findLast((line) => line.trim()) ?? '';
  return inserted(lines, section.lastLine, /^(#|[-*+] )/.test(last) ? added : `\n${added}`);
}

function isIn({ line, lastLine }: Section, problem: Problem): boolean {
  return problem.line >= line && problem.line <= lastLine;
}

/** Puts `text` after the last line that says something among the first `count`. */
function inserted(lines: string[], count: number, text: string): string[] {
  const at = lines.slice(0, count).findLastIndex((line) => line.trim()) + 1;
  const rest = lines.slice(at);
  const added = (at === 0 ? text.trimStart() : text).split('\n');
  return [...lines.slice(0, at), ...added, ...(rest[0]?.trim() ? [''] : []), ...rest];
}
