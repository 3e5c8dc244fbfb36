import { type Block, depthOf } from '../markdown/document.ts';
import { BOX, isBold, splitLabel, wordsOf } from '../markdown/inline.ts';

/** One statement of a section: a bullet, a line or a table cell. */
export interface Entry<Field> {
  line: number;
  /** What its label stands for. The label may be a heading or a bullet above it. */
  field: Field | undefined;
  label: string;
  value: string;
  /** The label had its value already, and this adds to it. */
  isAddition?: boolean;
}

type FieldOf<Field> = (label: string) => Field | undefined;

/** A label that the entries after it fall under. */
interface Group<Field> {
  field: Field | undefined;
  label: string;
  /** An unknown label, such as "Do not rename:", is the start of each entry under it. */
  lead: string;
  depth: number;
  /** It has nothing of its own yet, so entries beside it are its entries. */
  isEmpty: boolean;
  hasValue: boolean;
}

const LONG_LINE = 60;

/** Flattens bullets, sub-headings, tables and fences. `fieldOf` knows the section's labels. */
export function entriesOf<Field>(blocks: Block[], fieldOf: FieldOf<Field>): Entry<Field>[] {
  const entries: Entry<Field>[] = [];
  let groups: Group<Field>[] = [];
  const statements = unwrapped(blocks.flatMap(linesOfCode), (text) => labelOf(text, fieldOf) !== undefined);
  for (const [index, block] of statements.entries()) {
    const { line } = block;
    const text = block.text.replace(BOX, '');
    const next = statements[index + 1];
    const depth = depthOf(block);
    const own = block.kind === 'row' ? undefined : labelOf(text, fieldOf);
    const isTitle = block.kind === 'heading' || (next !== undefined && next.depth > depth && isBold(text));
    const continues = !own && !isTitle && block.kind === 'text' && block.starts === 'nothing';
    groups = groups.filter(
      (group) => group.depth < depth || (group.depth === depth && !own && !isTitle && (group.isEmpty || continues)),
    );
    for (const group of groups) if (group.depth < depth) group.isEmpty = false;
    const above = groups.at(-1);
    const inherited = { line, field: above?.field, label: above?.label ?? '', isAddition: above?.hasValue };

    if (block.kind === 'row') {
      entries.push(...entriesOfRow(block, fieldOf, inherited));
    } else if (own) {
      const nothingFollows = !next || (next.depth <= block.depth && labelOf(next.text, fieldOf) !== undefined);
      if (own.value || nothingFollows) entries.push({ line, ...own });
      groups.push({ ...own, lead: '', depth, isEmpty: !own.value, hasValue: own.value !== '' });
    } else if (isTitle || (next && /:\W*$/.test(text))) {
      groups = groups.filter((group) => group.depth < depth || group.lead === '');
      groups.push({
        ...inherited,
        lead: isTitle ? '' : `${text} `,
        depth,
        isEmpty: true,
        hasValue: above?.hasValue ?? false,
      });
    } else {
      entries.push({ ...inherited, value: (above?.lead ?? '') + text });
    }
  }
  return entries;
}

/** Joins the lines of a wrapped sentence, and keeps apart short lines that each say something. */
export function unwrapped(blocks: Block[], standsAlone: (text: string) => boolean): Block[] {
  const joined: Block[] = [];
  for (const [index, block] of blocks.entries()) {
    const last = joined.at(-1);
    const before = blocks[index - 1]?.text ?? '';
    const isOpen = /(,|\\|&&|\||\b(and|or|the|of|in|to|if|after))$/.test(before);
    const mayWrap =
      !/[.:!][*_]*$/.test(before) && (before.length >= LONG_LINE || block.depth > 0) && !/^[A-Z][a-z]/.test(block.text);
    const wraps =
      block.kind === 'text' && block.starts === 'nothing' && (isOpen || mayWrap) && !standsAlone(block.text);
    if (last?.kind === 'text' && wraps && block.line - last.line < 20) {
      joined[joined.length - 1] = {
        ...last,
        text: `${last.text.replace(/\s\\$/, '')} ${block.text}`,
        lastLine: block.lastLine,
      };
    } else {
      joined.push(block);
    }
  }
  return joined;
}

function labelOf<Field>(text: string, fieldOf: FieldOf<Field>): Omit<Entry<Field>, 'line'> | undefined {
  const mayBeLabel = isBold(text) || (text.length <= 40 && wordsOf(text).split(' ').length <= 3);
  const { label, value } = splitLabel(text) ?? { label: mayBeLabel ? text : '', value: '' };
  const field = label ? fieldOf(label) : undefined;
  return field === undefined ? undefined : { field, label, value };
}

/** Labels may head the columns, or sit in any cell of a row. */
function entriesOfRow<Field>(
  { cells, header }: Extract<Block, { kind: 'row' }>,
  fieldOf: FieldOf<Field>,
  inherited: Omit<Entry<Field>, 'value'>,
): Entry<Field>[] {
  const { line } = inherited;
  const columns = header.map((label) => ({ line, field: fieldOf(label), label }));
  const isColumnar = columns.length > 0 && columns.every(({ field }) => field !== undefined);
  if (isColumnar && cells === header) return [];
  if (isColumnar) return columns.map((column, index) => ({ ...column, value: cells[index] ?? '' }));
  const at = cells.findIndex((cell) => fieldOf(cell) !== undefined);
  if (cells === header && (at !== 0 || !/[\d/.]/.test(cells[1] ?? ''))) return [];
  const [label, value] = [cells[at], cells[at === 0 ? 1 : 0] ?? ''];
  if (label !== undefined) return [{ line, field: fieldOf(label), label, value }];
  return [{ ...inherited, value: cells.filter(Boolean).join(' — ') }];
}

function linesOfCode(block: Block): Block[] {
  if (block.kind !== 'code') return [block];
  return block.text.split('\n').flatMap((typed, index): Block[] => {
    const text = typed
      .replace(/(^|\s)#.*/, '')
      .trim()
      .replace(/^[-*] +/, '');
    const line = block.line + index + (block.fenced ? 1 : 0);
    const depth = block.depth + (/^[\s-]/.test(typed) ? 2 : 1);
    return text ? [{ kind: 'text', line, lastLine: line, depth, text, starts: 'item' }] : [];
  });
}
