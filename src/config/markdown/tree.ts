import type { Code, Heading, Html, Nodes, Paragraph } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { LoopError } from '../../core/errors.ts';

/** A node that holds text, with its place in the whole file. */
export interface Leaf {
  node: Code | Heading | Html | Paragraph;
  /** Offsets in the text. */
  start: number;
  end: number;
  line: number;
  lastLine: number;
  /** How many list items hold it. */
  depth: number;
  opensItem: boolean;
  quoted: boolean;
}

export class OversizedBlock extends LoopError {
  readonly line: number;

  constructor(line: number) {
    super('input', `The list item or quote at line ${line} is too long or too deeply nested to read. Split it up.`);
    this.line = line;
  }
}

const WINDOW = 2000;
const MAX_BLOCK_CHARACTERS = 64_000;
const MAX_NESTING = 40;
// Text is taken from the source, so that `__tests__/` is not made bold.
const BLOCKS_ONLY = { disable: { null: ['attention', 'labelStartImage', 'labelStartLink', 'labelEnd', 'definition'] } };
// To Markdown, a template's `<goal>` opens HTML that swallows the headings after it. Only comments stay HTML.
const HIDDEN_BRACKET = '\ufdd0';

/** The parser's time grows with the square of its input, so it gets a few whole blocks at a time. */
export function leavesOf(source: string): Leaf[] {
  const lastCommentEnd = source.lastIndexOf('-->');
  const text = source.replace(/<(!--)?/g, (opener: string, dashes: string | undefined, at: number) =>
    dashes && (at < lastCommentEnd || source[at - 1] === '\n') ? opener : HIDDEN_BRACKET + opener.slice(1),
  );
  const leaves: Leaf[] = [];
  for (let start = 0, line = 1, size = WINDOW; start < text.length; ) {
    const piece = windowAt(text, start, size);
    const tree = fromMarkdown(piece, { extensions: [BLOCKS_ONLY] });
    const nodes = tree.children.flatMap((node): Nodes[] => (node.type === 'list' ? node.children : [node]));
    const last = nodes.at(-1);
    const full = size >= MAX_BLOCK_CHARACTERS && nodes.length === 1;
    if (full && (last?.type === 'listItem' || last?.type === 'blockquote')) throw new OversizedBlock(line);
    const mayCut = start + piece.length === text.length || (full && last?.type === 'paragraph' && piece.endsWith('\n'));
    if (!mayCut && nodes.length === 1) {
      size *= 2;
      continue;
    }
    // The last block may go on past the window, so the next window starts with it.
    const unfinished = mayCut ? undefined : nodes.pop();
    for (const node of nodes) collect(node, { start, line, depth: 0, opensItem: false, quoted: false }, leaves, 0);
    const read = unfinished ? piece.slice(0, piece.lastIndexOf('\n', spanOf(unfinished).start) + 1) : piece;
    start += read.length;
    line += read.split('\n').length - 1;
    size = WINDOW;
  }
  return leaves;
}

export function spanOf({ position }: Nodes): { start: number; end: number } {
  return { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 };
}

function windowAt(text: string, start: number, size: number): string {
  const lineEnd = text.indexOf('\n', start + size) + 1 || text.length;
  return text.slice(start, Math.min(lineEnd, start + 2 * size));
}

function collect(node: Nodes, at: Omit<Leaf, 'node' | 'end' | 'lastLine'>, leaves: Leaf[], nesting: number): void {
  const line = at.line + (node.position?.start.line ?? 1) - 1;
  if (nesting > MAX_NESTING) throw new OversizedBlock(line);
  if (node.type === 'code' || node.type === 'heading' || node.type === 'html' || node.type === 'paragraph') {
    if (node.type === 'code') node.value = node.value.replaceAll(HIDDEN_BRACKET, '<');
    const { start, end } = spanOf(node);
    const lastLine = at.line + (node.position?.end.line ?? 1) - 1;
    leaves.push({ ...at, node, start: at.start + start, end: at.start + end, line, lastLine });
  } else if ('children' in node) {
    const isItem = node.type === 'listItem';
    const inner = { ...at, depth: at.depth + (isItem ? 1 : 0), quoted: at.quoted || node.type === 'blockquote' };
    for (const [index, child] of node.children.entries()) {
      collect(child, { ...inner, opensItem: isItem && index === 0 }, leaves, nesting + 1);
    }
  }
}
