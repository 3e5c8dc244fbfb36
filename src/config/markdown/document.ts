import { printable } from '../../core/text.ts';
import { CODE_SPAN } from './inline.ts';
import { type Code, type Leaf, leavesOf } from './tree.ts';

/** A Markdown file as a flat outline. Lines count from 1, as in the file. */
export interface Document {
  /** The file's lines, less front matter and closed comments. */
  lines: string[];
  blocks: Block[];
}

/** A paragraph gives one `text` block for each line, since people put one thing on each. */
export type Block = { line: number; lastLine: number; depth: number; text: string } & (
  | { kind: 'heading'; level: number }
  | { kind: 'text'; starts: 'item' | 'paragraph' | 'nothing' }
  | { kind: 'row'; cells: string[]; header: string[] }
  | Code
);

const FRONT_MATTER =
  /^\s*(?:---[ \t]*\n(?=(?:#(?!#).*\n)*[\w-]+:)[^]*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n[^]*?\n\+\+\+)[ \t]*(?=\n|$)/;
const BULLET = /^(?:[•◦▪‣·●]\s*|[-*+–]\s+|-(?=[A-Z[`])|\d{1,3}[.)]\s+)/;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[-:|\s]+$/;
const RULE = /^\s*([-*_=])(?:\s*\1){2,}\s*$/;
const FOLDING_TAG = /^<\/?(details|summary)\b.*>$/;
const CODE_OR_COMMENT = new RegExp(`${CODE_SPAN.source}|<!--[^]*?(?:-->|$)`, 'g');

export function readMarkdown(saved: string): Document {
  const text = printable(saved)
    .replace(/[\ufeff\u200b]/g, '')
    .replace(/[\u00a0\u2007\u202f]/g, ' ')
    .replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ''));
  const leaves = leavesOf(text);
  const lines = text.split('\n');
  for (const leaf of leaves) {
    if (leaf.kind === 'code' || !leaf.text.includes('<!--')) continue;
    const typed = withoutComments(lines.slice(leaf.line - 1, leaf.lastLine).join('\n'));
    for (const [index, line] of typed.split('\n').entries()) lines[leaf.line - 1 + index] = line;
    leaf.text = withoutComments(leaf.text);
    // A comment that is never closed is one only at the start of a block.
    if (leaf.kind === 'comment') leaf.text = leaf.text.replace(/<!--[^]*/, '');
  }
  const hashed = leaves.some((leaf) => leaf.kind === 'heading' && leaf.level > 1 && leaf.line === leaf.lastLine);
  const blocks = leaves.flatMap((leaf, index) => {
    if (leaf.kind === 'heading') return headingBlocks(leaf, hashed);
    if (leaf.kind !== 'code') return textBlocks(leaf, leaf.opensItem);
    // A list that is indented under its heading is still a list.
    const isList = !leaf.fenced && leaves[index - 1]?.kind === 'heading' && /^([-*+]|\d+[.)])\s/.test(leaf.text);
    return isList ? readMarkdown(leaf.text).blocks.map((block) => movedDown(block, leaf.line - 1)) : [leaf];
  });
  return { lines, blocks };
}

/** How far in a block lies. Headings lie further out than all text, and so below zero. */
export function depthOf(block: Block): number {
  return block.kind === 'heading' ? block.level - 7 : block.depth;
}

/** Lines `first` to `last` as they were typed, less the blank lines and rules around them. */
export function textBetween({ lines }: Document, first: number, last: number): string {
  const chosen = lines.slice(first - 1, Math.max(last, 0));
  const counts = (line: string): boolean => line.trim() !== '' && !RULE.test(line);
  const kept = chosen.slice(Math.max(chosen.findIndex(counts), 0), chosen.findLastIndex(counts) + 1);
  return kept
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}

/** Keeps the line breaks. */
function withoutComments(text: string): string {
  return text.replace(CODE_OR_COMMENT, (found) => {
    const isComment = found.startsWith('<') && found.endsWith('-->');
    return isComment ? found.replace(/.+/g, '') : found;
  });
}

function headingBlocks(leaf: Extract<Leaf, { kind: 'heading' }>, hashed: boolean): Block[] {
  const { line, lastLine, level } = leaf;
  const text = leaf.text.trim();
  // Text with a rule right under it is a heading to Markdown, but seldom to its writer.
  const ruled = line < lastLine && (text.includes('\n') || (level === 2 && (hashed || /\.$|^(\S+\s+){5}/.test(text))));
  return ruled ? textBlocks(leaf, false) : [{ ...leaf, text }];
}

function textBlocks(leaf: Leaf, opensItem: boolean): Block[] {
  const lines = leaf.text.split('\n').map((line) => line.trim());
  let header: string[] | undefined;
  return lines.flatMap((typed, index): Block[] => {
    if (!typed || [DELIMITER_ROW, RULE, FOLDING_TAG].some((pattern) => pattern.test(typed))) return [];
    const place = { line: leaf.line + index, lastLine: leaf.line + index, depth: leaf.depth };
    const heads = DELIMITER_ROW.test(lines[index + 1] ?? '');
    if (typed.includes('|') && (heads || header || /^\|.*\|$/.test(typed))) {
      const cells = cellsOf(typed);
      if (heads) header = cells;
      return [{ kind: 'row', ...place, text: typed, cells, header: header ?? [] }];
    }
    const text = typed.replace(BULLET, '');
    if (text !== typed) return [{ kind: 'text', ...place, depth: leaf.depth + 1, text, starts: 'item' }];
    return [{ kind: 'text', ...place, text, starts: index > 0 ? 'nothing' : opensItem ? 'item' : 'paragraph' }];
  });
}

function cellsOf(row: string): string[] {
  const cells = `${row.replace(/^\||(?<!\\)\|$/g, '')}|`.matchAll(/((?:`[^`]*`|\\\||[^|])*)\|/g);
  return [...cells].map(([, cell = '']) =>
    cell
      .replaceAll('\\|', '|')
      .replace(/<br ?\/?>/g, '; ')
      .trim(),
  );
}

function movedDown(block: Block, lines: number): Block {
  return { ...block, line: block.line + lines, lastLine: block.lastLine + lines };
}
