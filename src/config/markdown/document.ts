import { printable } from '../../core/text.ts';
import { type Leaf, leavesOf, spanOf } from './tree.ts';

/** A Markdown file as a flat outline. Lines count from 1, as in the file. */
export interface Document {
  /** The file's lines, less front matter and comments. */
  lines: string[];
  blocks: Block[];
}

/** A paragraph gives one `text` block for each line, since people put one thing on each. */
export type Block = { line: number; lastLine: number; depth: number; text: string } & (
  | { kind: 'heading'; level: number }
  | { kind: 'text'; starts: 'item' | 'paragraph' | 'nothing' }
  | { kind: 'row'; cells: string[]; header: string[] }
  | { kind: 'code'; language: string; fenced: boolean }
);

const FRONT_MATTER =
  /^\s*(?:---[ \t]*\n(?=(?:#(?!#).*\n)*[\w-]+:)[^]*?\n(?:---|\.\.\.)|\+\+\+[ \t]*\n[^]*?\n\+\+\+)[ \t]*(?=\n|$)/;
const BULLET = /^(?:[•◦▪‣·●]\s*|[-*+–]\s+|-(?=[A-Z[`])|\d{1,3}[.)]\s+)/;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[-:|\s]+$/;
const RULE = /^\s*([-*_=])(?:\s*\1){2,}\s*$/;
const FOLDING_TAG = /^<\/?(details|summary)\b.*>$/;
const ERASED = '\ufdd1';

export function readMarkdown(saved: string): Document {
  const text = printable(saved)
    .replace(/[\ufeff\u200b]/g, '')
    .replace(/[\u00a0\u2007\u202f]/g, ' ')
    .replace(FRONT_MATTER, (matter) => matter.replace(/.+/g, ''));
  const leaves = leavesOf(text);
  const masked = maskComments(text, leaves);
  const hashed = leaves.some(
    ({ node, line, lastLine }) => node.type === 'heading' && node.depth > 1 && line === lastLine,
  );
  const blocks = leaves.flatMap((leaf, index) => {
    const source = masked.slice(leaf.start, leaf.end).replaceAll(ERASED, '');
    if (leaf.node.type === 'heading') return headingBlocks(leaf, leaf.node.depth, source, hashed);
    if (leaf.node.type !== 'code') return textBlocks(leaf, source.split('\n'));
    const { line, lastLine, depth, node } = leaf;
    const fenced = /^(```|~~~)/.test(source);
    // A list that is indented under its heading is still a list.
    if (!fenced && leaves[index - 1]?.node.type === 'heading' && /^([-*+]|\d+[.)])\s/.test(node.value)) {
      return readMarkdown(node.value).blocks.map((block) => movedDown(block, line - 1));
    }
    const language = node.lang?.toLowerCase().replace(/\W/g, '') ?? '';
    return [{ kind: 'code', line, lastLine, depth, text: node.value, language, fenced } satisfies Block];
  });
  return { lines: masked.replaceAll(ERASED, '').split('\n'), blocks };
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

function maskComments(text: string, leaves: Leaf[]): string {
  const pieces: string[] = [];
  let done = 0;
  for (const leaf of leaves) {
    const shift = leaf.start - spanOf(leaf.node).start;
    for (const node of 'children' in leaf.node ? leaf.node.children : [leaf.node]) {
      if (node.type !== 'html') continue;
      const { start, end } = spanOf(node);
      const html = text.slice(start + shift, end + shift);
      const masked = html.replace(/<!--[^]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]/g, ERASED));
      pieces.push(text.slice(done, start + shift), masked);
      done = end + shift;
    }
  }
  return pieces.join('') + text.slice(done);
}

function headingBlocks(leaf: Leaf, level: number, source: string, hashed: boolean): Block[] {
  const { line, lastLine, depth } = leaf;
  const lines = source.split('\n').slice(0, line === lastLine ? 1 : -1);
  const text = lines
    .join(' ')
    .replace(/^#+|\s#+\s*$/g, '')
    .trim();
  // Text with a rule right under it is a heading to Markdown, but seldom to its writer.
  const ruled = line < lastLine && (lines.length > 1 || (level === 2 && (hashed || /\.$|^(\S+\s+){5}/.test(text))));
  return ruled ? textBlocks(leaf, lines) : [{ kind: 'heading', line, lastLine, depth, text, level }];
}

function textBlocks(leaf: Leaf, source: string[]): Block[] {
  const lines = source.map((line) => (leaf.quoted ? line.replace(/^[\s>]+/, '') : line).trim());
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
    return [{ kind: 'text', ...place, text, starts: index > 0 ? 'nothing' : leaf.opensItem ? 'item' : 'paragraph' }];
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
