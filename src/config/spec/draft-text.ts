import { fenced } from '../../core/markdown.ts';
import { oneLine, printable, unique } from '../../core/text.ts';
import { readMarkdown } from '../markdown/document.ts';
import { pathNamedBy } from '../markdown/paths.ts';
import { type SectionName, sectionsOf } from '../markdown/sections.ts';
import { slotIn } from './problem.ts';
import { readSpec, type SpecReading } from './read.ts';
import { REPEAT, USUAL_SUCCESS } from './termination.ts';
import { RUBRIC_LABEL } from './verification.ts';

/** What a design step proposes. Any of its text may come from a model. */
export interface Draft {
  goal: string;
  checks: string[];
  criteria: string[];
  allowed: string[];
  forbidden: string[];
  maxCycles: number;
}

const USUAL_BAN = 'weakening or deleting tests to make the checks pass';
const MAX_ENTRIES = 30;

/** Each piece of the draft is read back by itself, and is written only in a form that reads as what it is. */
export function bodyOf(name: SectionName, draft: Draft): string {
  const bodies: Record<SectionName, () => string[]> = {
    Goal: () => [goalText(printable(draft.goal).trim())],
    Verification: () => [verificationText(draft)],
    Termination: () => [`- Success: ${USUAL_SUCCESS}`, entryOf('maxCycles', draft), entryOf('noProgress', draft)],
    Scope: () => [entryOf('allowed', draft), entryOf('forbidden', draft)],
    Escalation: () => ['Stop, say what was tried and what still fails, and wait for review.'],
  };
  return bodies[name]().filter(Boolean).join('\n');
}

export function entryOf(entry: 'maxCycles' | 'noProgress' | 'allowed' | 'forbidden', draft: Draft): string {
  if (entry === 'maxCycles') return `- Max iterations: ${draft.maxCycles}`;
  if (entry === 'noProgress') return `- No-progress: stop after ${REPEAT} iterations with the same result`;
  if (entry === 'allowed') return scopeLines('Allowed', draft.allowed).join('\n');
  return scopeLines('Forbidden', draft.forbidden).join('\n') || `- Forbidden: ${USUAL_BAN}`;
}

function goalText(goal: string): string {
  const isPlain = !/^\W*#|^[-=]+\s*$|<!--/m.test(goal) && readAlone('Goal', goal)?.goal === goal && !endsSection(goal);
  return isPlain ? goal : fenced(goal, 'text');
}

function verificationText({ checks, criteria }: Draft): string {
  const commands = unique(checks.map((check) => printable(check).trim())).filter(Boolean);
  const isRunnable = (command: string): boolean => {
    const count = readAlone('Verification', fenced(command, 'bash'))?.checks.length ?? 0;
    return count > 0 && count <= 3;
  };
  const runnable = commands.filter(isRunnable).slice(0, MAX_ENTRIES);
  const together = fenced(runnable.join('\n'), 'bash');
  // In one fence, a check's `cd` would reach the checks after it.
  const mayShare = readAlone('Verification', together)?.checks.join('\n') === runnable.join('\n');
  const fences = mayShare ? [together] : runnable.map((command) => fenced(command, 'bash'));

  const others = commands.filter((command) => !runnable.includes(command)).map((command) => `This holds: ${command}`);
  const rubric = [...criteria, ...others].map(asLine).filter(Boolean);
  if (runnable.length + rubric.length === 0) rubric.push('The goal is met.');
  const bullets = rubric.map((line) =>
    /^\p{L}|^`\w/u.test(line) && !slotIn(line) && !endsSection(line) ? line : `Criterion "${line}"`,
  );
  const judged = bullets.length > 0 ? [[RUBRIC_LABEL, ...bullets.map((line) => `- ${line}`)].join('\n')] : [];
  return [...fences, ...judged].join('\n\n');
}

function scopeLines(label: 'Allowed' | 'Forbidden', entries: string[]): string[] {
  const lines = unique(entries.map(asLine)).map((entry) => {
    const isPath = !entry.includes('`') && !/\s/.test(entry) && pathNamedBy(entry, true);
    return `- ${label}: ${isPath ? `\`${entry}\`` : entry}`;
  });
  // An allowed entry is no scope by itself.
  return lines.filter((line) => readAlone('Scope', label === 'Allowed' ? `${line}\n- Forbidden: ${USUAL_BAN}` : line));
}

/** Undefined if the body has a problem, or runs over into what follows it. */
function readAlone(name: SectionName, body: string): SpecReading['understood'] | undefined {
  const { understood, problems } = readSpec(`\n## ${name}\n${body}\n\n## Escalation\nend`);
  return problems.every(({ line }) => line === 1) && understood.escalation === 'end' ? understood : undefined;
}

/** In a spec whose headings are bold lines, a line such as "Scope: the cart" or "Notes" ends the section. */
function endsSection(text: string): boolean {
  const document = readMarkdown(`**Escalation**\n${text}`);
  return sectionsOf(document)[0]?.lastLine !== document.lines.length;
}

function asLine(text: string): string {
  return oneLine(text, 1000).replaceAll('<!--', '<\\!--');
}
