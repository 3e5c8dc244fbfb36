import type { Spec } from '../../core/brief.ts';
import { plural } from '../../core/text.ts';
import { readMarkdown } from '../markdown/document.ts';
import { SECTION_NAMES, type Section, type SectionName, sectionsOf } from '../markdown/sections.ts';
import { TooDeeplyNested } from '../markdown/tree.ts';
import { type Problem, slotIn, slotProblem } from './problem.ts';
import { readScope } from './scope.ts';
import { readTermination } from './termination.ts';
import { readVerification } from './verification.ts';

export interface SpecReading {
  /** Undefined exactly when there are problems. */
  spec: Spec | undefined;
  /** In the order of their lines. */
  problems: Problem[];
  /** As much as could be read, whatever the problems. */
  understood: Omit<Spec, 'maxCycles' | 'noProgress'> & Partial<Spec>;
  /** The line of the Goal heading, or 1. */
  goalLine: number;
}

/** For the sections that are read entry by entry. */
const MAX_SECTION = 50_000;
const ADVICE = {
  Goal: 'Say what should be true when the work is done.',
  Escalation: 'Say what should happen when the loop stops without success.',
};

export function readSpec(text: string): SpecReading {
  try {
    return readSections(sectionsOf(readMarkdown(text)));
  } catch (error) {
    if (!(error instanceof TooDeeplyNested)) throw error;
    return { ...readSections([]), problems: [{ line: error.line, message: error.message }] };
  }
}

function readSections(sections: Section[]): SpecReading {
  const problems: Problem[] = SECTION_NAMES.filter((name) => !sections.some((section) => section.name === name)).map(
    (name) => ({ line: 1, message: `The spec has no ${name} section. Add one under "## ${name}".` }),
  );
  const named = (name: SectionName): Section[] => sections.filter((section) => section.name === name);
  const read = <T>(
    name: SectionName,
    reader: (blocks: Section['blocks'], line: number, problems: Problem[]) => T,
  ): T => {
    const [first] = named(name);
    const blocks = named(name).flatMap((section) => section.blocks);
    if (first && blocks.reduce((size, { text }) => size + text.length + 1, 0) <= MAX_SECTION) {
      return reader(blocks, first.line, problems);
    }
    const message = `${name} has over ${plural(MAX_SECTION, 'character')}. Move the background to another section.`;
    if (first) problems.push({ line: first.line, message });
    // A section that is missing or too long is one problem, not one for each of its entries.
    return reader([], 1, []);
  };
  const { budgetInWords, ...termination } = read('Termination', readTermination);
  const scope = read('Scope', readScope);
  if (budgetInWords.length > 0) scope.forbidden.prose.push(`going against this budget: ${budgetInWords.join('; ')}`);
  const understood = {
    goal: readProse('Goal', named('Goal'), problems),
    ...read('Verification', readVerification),
    ...termination,
    ...scope,
    escalation: readProse('Escalation', named('Escalation'), problems),
  };
  const { maxCycles, noProgress } = understood;
  const isWhole = problems.length === 0 && maxCycles !== undefined && noProgress !== undefined;
  return {
    spec: isWhole ? { ...understood, maxCycles, noProgress } : undefined,
    problems: problems.toSorted((a, b) => a.line - b.line),
    understood,
    goalLine: named('Goal')[0]?.line ?? 1,
  };
}

function readProse(name: keyof typeof ADVICE, sections: Section[], problems: Problem[]): string {
  const [first] = sections;
  const blocks = sections.flatMap((section) => section.blocks);
  const [only] = blocks;
  // A fence around all of it keeps its headings and comments from being read as the spec's.
  if (blocks.length === 1 && only?.kind === 'code' && only.text.trim()) return only.text.trim();
  const slots = blocks.flatMap(({ line, text }) => {
    const slot = slotIn(text);
    return slot ? [slotProblem(line, name, { text: slot })] : [];
  });
  if (slots.length < blocks.length)
    return sections
      .map(({ text }) => text)
      .filter(Boolean)
      .join('\n\n');
  if (slots.length > 0) for (const slot of slots) problems.push(slot);
  else if (first) problems.push({ line: first.line, message: `${name} is empty. ${ADVICE[name]}`, missing: 'body' });
  return '';
}
