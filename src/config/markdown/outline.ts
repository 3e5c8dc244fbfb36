import { clip } from '../../core/text.ts';
import { type Block, type Document, depthOf } from './document.ts';
import { BOX, isBold } from './inline.ts';

/** A box of a plan, or a group of boxes: the whole file, a heading, or a line that introduces some. */
export interface Item {
  kind: 'unticked' | 'ticked' | 'group';
  line: number;
  depth: number;
  title: string;
  /** The text under it, less its unticked boxes. */
  notes: string;
  parent: Item | undefined;
  children: Item[];
}

const MAX_NOTES = 4000;
/** A line that acts as a heading lies where the deepest heading does. */
const LABEL_DEPTH = -1;

/** Every box, in order. */
export function boxesIn({ blocks, lines }: Document): Item[] {
  const boxes: Item[] = [];
  let open = itemUnder(undefined, { kind: 'group', line: 0, depth: -Infinity, title: '' });
  let inTitle = false;
  for (const [index, block] of blocks.entries()) {
    const { line, lastLine } = block;
    const box = boxOf(block);
    if (inTitle && !box && block.kind === 'text' && block.starts === 'nothing') {
      open.title += ` ${block.text}`;
      continue;
    }
    inTitle = box !== undefined;
    const isGroup = !box && (block.kind === 'heading' || introducesBoxes(block, blocks[index + 1]));
    const depth = isGroup && depthOf(block) === 0 ? LABEL_DEPTH : depthOf(block);
    // Only the body of a list item lies as deep as what holds it.
    const isBody = !box && depth > 0 && !(block.kind === 'text' && block.starts === 'item');
    while (open.parent && (isBody ? depth < open.depth : depth <= open.depth)) open = open.parent;

    const inBox = open.kind !== 'group';
    if (inBox ? box?.kind !== 'unticked' : !box && !isGroup) {
      // Text that is not indented still belongs to the box before it.
      const owner = inBox ? open : (open.children.at(-1) ?? open);
      if (owner.notes.length < MAX_NOTES) {
        owner.notes = clip(`${owner.notes}${lines.slice(line - 1, lastLine).join('\n')}\n`, MAX_NOTES);
      }
    }
    if (box) {
      open = itemUnder(open, { ...box, line, depth });
      boxes.push(open);
    } else if (isGroup && !inBox) {
      open = itemUnder(open, { kind: 'group', line, depth, title: block.text });
    }
  }
  for (const box of boxes) box.title = box.title.replace(/\s+/g, ' ');
  return boxes;
}

export function boxOf(block: Block): Pick<Item, 'kind' | 'title'> | undefined {
  const [typed, mark] = (block.kind === 'text' || block.kind === 'heading' ? BOX.exec(block.text) : null) ?? [];
  if (typed === undefined || typed === block.text || (mark === '' && block.depth === 0)) return undefined;
  return { kind: mark?.trim() ? 'ticked' : 'unticked', title: block.text.slice(typed.length) };
}

/** From its parent outwards. */
export function ancestorsOf({ parent }: Item): Item[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** "**Phase 2**", "Backend:", or a plain bullet with boxes under it. */
function introducesBoxes(block: Block, next: Block | undefined): boolean {
  if (block.kind !== 'text' || !next || !boxOf(next)) return false;
  return block.depth === 0
    ? isBold(block.text) || block.text.endsWith(':')
    : block.starts === 'item' && next.depth > block.depth;
}

function itemUnder(parent: Item | undefined, own: Pick<Item, 'kind' | 'line' | 'depth' | 'title'>): Item {
  const item = { ...own, notes: '', parent, children: [] };
  parent?.children.push(item);
  return item;
}
