import { type Block, type Document, textBetween } from './document.ts';
import { splitLabel, wordsOf } from './inline.ts';

export const SECTION_NAMES = ['Goal', 'Verification', 'Termination', 'Scope', 'Escalation'] as const;
export type SectionName = (typeof SECTION_NAMES)[number];

export interface Section {
  name: SectionName;
  /** The line of its heading. */
  line: number;
  lastLine: number;
  /** The heading's level. Lines that only act as headings rank below all levels. */
  rank: number;
  blocks: Block[];
  /** The body, word for word. */
  text: string;
}

export const LABEL_RANK = 7;

const SYNONYMS: Record<SectionName, RegExp> = {
  Goal: /^(goals?|objectives?|purpose|mission|aim|task|intent|outcome)( statement)?$/,
  Verification:
    /^(verif(y|ications?|ier)|validat(e|ion)|checks?|tests?|testing|how to (verify|test|check)|acceptance|success criteria|definition of done)( (commands?|steps?|criteria|method|plan|checks?))?$/,
  Termination: /^(terminat(e|ion)|stop(ping)?|exit|limits?|when to stop)( (conditions?|criteria|rules?|when|policy))?$/,
  Scope: /^(scope|boundar(y|ies)|constraints|guard ?rails)( (of work|limits|rules))?$/,
  Escalation:
    /^(escalat(e|ions?)|(on|if|when) (failure|stuck|blocked|it fails)|fallback|hand ?(off|over)|when to escalate|failure handling)( (path|policy|plan|rules?))?$/,
};
/** Headings that belong under a section, but are often typed beside it. */
const PARTS: Partial<Record<SectionName, RegExp>> = {
  Verification:
    /^(rubric|lint(ing)?|type ?check(s|ing)?|(additional|extra|other|more|automated) (checks|verification))$/,
  Termination: /^(budget|no progress|max(imum)? iterations)$/,
  Scope: /^(allowed|forbidden|not allowed|off limits|do not touch|(in|out of) scope)( (files|paths|changes))?$/,
};
const ASIDES = /^(notes?|background|context|references?|appendix|history|changelog)$/;
const NUMBERING =
  /^([^\p{L}\d]{0,8})(?:(?:step|section|part)\s+)?(?:\d[\d.]*|[ivx]+(?=[.)])|[a-e](?=[.)]))[^\p{L}*_]*/iu;

interface Opener {
  name: SectionName | undefined;
  rank: number;
  /** Lower is a surer sign of the section. */
  doubt: number;
  /** Text on the heading's own line that belongs to the body. */
  rest: string;
  isPart: boolean;
}

/** The five sections, wherever and however often they occur. */
export function sectionsOf(document: Document): Section[] {
  const openers = openersIn(document.blocks);
  const leastDoubt = new Map<SectionName | undefined, number>();
  for (const { name, doubt, isPart } of openers.values()) {
    if (!isPart) leastDoubt.set(name, Math.min(doubt, leastDoubt.get(name) ?? doubt));
  }

  const sections: Section[] = [];
  let open: { section: Section; from: number; rest: string } | undefined;
  const close = (lastLine: number): void => {
    if (!open) return;
    const text = `${open.rest}\n${textBetween(document, open.from, lastLine)}`.trim();
    sections.push({ ...open.section, lastLine, text });
    open = undefined;
  };
  for (const block of document.blocks) {
    const opener = openers.get(block);
    const rank = open?.section.rank ?? Infinity;
    const outranks = opener && opener.rank <= rank && (opener.rank < LABEL_RANK || !opener.name);
    const isSurest = opener?.name && (opener.isPart ? !open : opener.doubt === leastDoubt.get(opener.name));
    if (!opener || !(outranks || isSurest)) {
      open?.section.blocks.push(block);
      continue;
    }
    close(block.line - 1);
    const { name, rest, isPart } = opener;
    if (!name) continue;
    const { line, lastLine, depth } = block;
    const first: Block[] = rest ? [{ kind: 'text', line, lastLine, depth, text: rest, starts: 'paragraph' }] : [];
    const section = { name, line, lastLine, rank: opener.rank, blocks: isPart ? [block] : first, text: '' };
    open = { section, from: lastLine + 1, rest };
  }
  close(document.lines.length);
  return sections;
}

function openersIn(blocks: Block[]): Map<Block, Opener> {
  const openers = new Map<Block, Opener>();
  let usesHeadings = false;
  for (const [index, block] of blocks.entries()) {
    if (block.kind !== 'heading' && block.kind !== 'text') continue;
    const title = block.text.replace(NUMBERING, '$1');
    const { label, value } = splitLabel(title) ?? { label: title, value: '' };
    const words = wordsOf(label).replace(/^(the|loop|our) | (and|[/&]) .*/g, '');
    const whole = SECTION_NAMES.find((name) => SYNONYMS[name].test(words));
    const part = SECTION_NAMES.find((name) => PARTS[name]?.test(words));
    const isExact = whole?.toLowerCase() === words;
    const rank = block.kind === 'heading' ? block.level : LABEL_RANK;
    if (block.kind === 'heading') {
      usesHeadings ||= whole !== undefined && block.level > 1;
    } else if (whole ? usesHeadings && !(isExact && block.depth === 0) : !ASIDES.test(words) || value || block.depth) {
      continue;
    }
    // After a dash comes a subtitle, unless the section has nothing else.
    const isSubtitle = rank < LABEL_RANK && !/[:：]/.test(title) && blocks[index + 1]?.kind !== 'heading';
    const doubt = (isExact ? 0 : 100) + rank * 2 + (block.depth > 0 ? 1 : 0);
    const rest = whole && !isSubtitle ? value : '';
    openers.set(block, { name: whole ?? part, rank, doubt, rest, isPart: !whole && part !== undefined });
  }
  // A file's title may be "Tests" or "Scope: checkout".
  const [title, ...others] = openers;
  if (title?.[1].rank === 1 && title[0] === blocks[0] && others.some(([, { name }]) => name === title[1].name)) {
    openers.delete(title[0]);
  }
  return openers;
}
