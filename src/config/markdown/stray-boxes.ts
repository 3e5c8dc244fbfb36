import { LoopError } from '../../core/errors.ts';
import type { Document } from './document.ts';
import type { Item } from './outline.ts';

/** An empty box with text after it, and before it only marks, or a number such as "1.2", "a." or "T3:". */
const LOOKS_UNTICKED = /^[\s>#*_+-]*(?:(?:[a-z]?\d[\d.]*[):]?|[a-z][.)])[\s*_]+)?(?:\\?\[ +\\?\](?!\()|☐) *\S/i;

/** Refuses a plan in which a reader sees a task that Markdown does not, since that task would silently be left out. */
export function refuseStrayBoxes({ lines, blocks }: Document, boxes: Item[]): void {
  const fences = blocks.filter((block) => block.kind === 'code').filter(({ fenced }) => fenced);
  const read = new Set(boxes.map(({ line }) => line));
  const unread = lines.flatMap((text, index) => (LOOKS_UNTICKED.test(text) && !read.has(index + 1) ? [index + 1] : []));
  // After one fence has gone wrong, the end of another may be taken for its start.
  const broken = fences.find(({ isBroken }) => isBroken);
  const fenced = new Set(
    fences.flatMap(({ line, lastLine }) => Array.from({ length: lastLine - line + 1 }, (_, more) => line + more)),
  );
  const stray = unread.find((line) => broken || !fenced.has(line));
  if (stray === undefined) return;
  const advice =
    broken && fenced.has(stray)
      ? `Close the fence at line ${broken.line}, and give it more backticks than any fence inside it.`
      : 'Write it as "- [ ] what to do", with less indentation and outside any comment, or put it in a fence.';
  throw new LoopError('input', `The unticked box at line ${stray} of the plan cannot be read as a task. ${advice}`);
}
