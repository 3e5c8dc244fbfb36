import MarkdownIt from 'markdown-it';
import { LoopError } from '../../core/errors.ts';

/** A node of the syntax tree that holds text, with its place in the file. */
export type Leaf = {
  /** As typed, less the marks of the lists and quotes that hold it. */
  text: string;
  line: number;
  lastLine: number;
  /** How many list items hold it. */
  depth: number;
} & ({ kind: 'heading'; level: number } | { kind: 'paragraph' | 'comment'; opensItem: boolean } | Code);

export interface Code {
  kind: 'code';
  language: string;
  fenced: boolean;
  /** Its fence is never closed, or holds the start of another, so it may not end where its writer meant it to. */
  isBroken: boolean;
}

export class TooDeeplyNested extends LoopError {
  readonly line: number;

  constructor(line: number) {
    super('input', `The list item or quote at line ${line} is too deeply nested to read. Flatten it.`);
    this.line = line;
  }
}

const MAX_NESTING = 60;
// To Markdown, a template's `<goal>` opens HTML that swallows the headings after it. Only comments stay HTML.
const HIDDEN_BRACKET = '\ufdd0';

// Only blocks are parsed, so that `__tests__/` is not made bold.
const parser = new MarkdownIt({ html: true }).disable(['inline', 'reference', 'table']);

export function leavesOf(source: string): Leaf[] {
  const tokens = parser.parse(source.replace(/<(?!!--)/g, HIDDEN_BRACKET), {});
  const leaves: Leaf[] = [];
  let depth = 0;
  for (const [index, { type, map, level, tag, info, content, markup }] of tokens.entries()) {
    const [before, lastLine] = map ?? [0, 0];
    if (map && level > MAX_NESTING) throw new TooDeeplyNested(before + 1);
    const holding = (text = tokens[index + 1]?.content ?? ''): Omit<Leaf, 'kind'> => ({
      text: text.replaceAll(HIDDEN_BRACKET, '<').replace(/\n$/, ''),
      line: before + 1,
      lastLine,
      depth,
    });
    const opensItem = tokens[index - 1]?.type === 'list_item_open';
    switch (type) {
      case 'list_item_open':
        depth++;
        break;
      case 'list_item_close':
        depth--;
        break;
      case 'heading_open':
        leaves.push({ kind: 'heading', level: Number(tag.slice(1)), ...holding() });
        break;
      case 'paragraph_open':
        leaves.push({ kind: 'paragraph', opensItem, ...holding() });
        break;
      case 'html_block':
        leaves.push({ kind: 'comment', opensItem, ...holding(content) });
        break;
      case 'fence':
      case 'code_block': {
        const language = info.trim().split(/\s/, 1).join('').toLowerCase().replace(/\W/g, '');
        const fenced = type === 'fence';
        const isBroken = fenced && isBrokenFence(markup, content, lastLine - before);
        leaves.push({ kind: 'code', language, fenced, isBroken, ...holding(content) });
      }
    }
  }
  return leaves;
}

/** @param height The number of its lines, marks included. */
function isBrokenFence(mark: string, content: string, height: number): boolean {
  const lines = content.match(/.*\n|.+/g) ?? [];
  const opener = new RegExp(`^ {0,3}${mark}+ *\\w`);
  return height < lines.length + 2 || lines.some((line) => opener.test(line));
}
