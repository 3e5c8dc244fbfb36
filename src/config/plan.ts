import type { Plan } from '../core/brief.ts';
import { LoopError } from '../core/errors.ts';
import { listSome, unique } from '../core/text.ts';
import { type Block, type Document, depthOf, readMarkdown, textBetween } from './markdown/document.ts';
import { BOX, CODE_SPAN } from './markdown/inline.ts';
import { pathNamedBy } from './markdown/paths.ts';
import { sectionsOf } from './markdown/sections.ts';

const MAX_TASKS = 200;

interface Box {
  line: number;
  depth: number;
  ticked: boolean;
  title: string;
  /** What is nested under it, less its unticked boxes. */
  notes: string[];
  parent: Box | undefined;
  /** The unticked boxes right under it. */
  parts: Box[];
}

/** An unticked box is a task, unless it has unticked boxes under it: those are then its tasks. */
export function readPlan(text: string): Plan {
  const document = readMarkdown(text);
  const boxes = boxesIn(document);
  const tasks = boxes.filter(isTask);
  if (!boxes[0]) throw new LoopError('input', 'The plan has no tasks. Write each as "- [ ] what to do".');
  if (tasks.length === 0) throw new LoopError('input', 'Every box in the plan is ticked: there is nothing to do.');
  if (tasks.length > MAX_TASKS) {
    throw new LoopError(
      'input',
      `The plan has ${tasks.length} unticked boxes, and the limit is ${MAX_TASKS}. Split it.`,
    );
  }
  const goal = goalOf(document, boxes[0].line) || `Do these tasks: ${listSome(tasks.map(({ title }) => title))}`;
  return { goal, tasks: tasks.map(taskOf) };
}

/** Ticks the tasks with these titles, and each box whose last unticked part that was. Nothing else changes. */
export function tickPlan(text: string, titles: string[]): string {
  const boxes = boxesIn(readMarkdown(text));
  const done = new Set<Box>();
  for (const title of titles) {
    const box = boxes.find((candidate) => candidate.title === title && isTask(candidate) && !done.has(candidate));
    if (box) done.add(box);
  }
  for (const box of boxes.toReversed()) {
    if (!box.ticked && box.parts.length > 0 && box.parts.every((part) => done.has(part))) done.add(box);
  }
  const ticked = new Set([...done].map(({ line }) => line));
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  return lines.map((line, index) => (ticked.has(index + 1) ? line.replace(/\[\s?\]/, '[x]') : line)).join('');
}

function isTask({ ticked, parts }: Box): boolean {
  return !ticked && parts.length === 0;
}

function boxesIn({ blocks, lines }: Document): Box[] {
  const boxes: Box[] = [];
  let open: Box | undefined;
  let inTitle = false;
  for (const block of blocks) {
    const beginsItem = block.kind === 'heading' || (block.kind === 'text' && block.starts === 'item');
    const mark = markOf(block);
    const wraps = block.kind === 'text' && block.starts === 'nothing' && mark === undefined;
    if (open && inTitle && wraps) {
      open.title += ` ${block.text}`;
      continue;
    }
    // A box that is in no list holds only what is in one.
    const depth = depthOf(block);
    const level = depth - (beginsItem || mark !== undefined || depth === 0 ? 1 : 0);
    while (open && level < open.depth) open = open.parent;
    const title = block.text.replace(BOX, '');
    inTitle = mark !== undefined && title !== '';
    if (!inTitle || mark?.trim()) open?.notes.push(...lines.slice(block.line - 1, block.lastLine));
    if (!inTitle) continue;
    const box: Box = {
      line: block.line,
      depth,
      ticked: !!mark?.trim(),
      title,
      notes: [],
      parent: open,
      parts: [],
    };
    if (!box.ticked) open?.parts.push(box);
    boxes.push(box);
    open = box;
  }
  return boxes.map((box) => Object.assign(box, { title: box.title.replace(/\s+/g, ' ') }));
}

function markOf(block: Block): string | undefined {
  const mark = block.kind === 'text' || block.kind === 'heading' ? BOX.exec(block.text)?.[1] : undefined;
  return mark === '' && block.depth === 0 ? undefined : mark;
}

function taskOf(box: Box): Plan['tasks'][number] {
  const paragraphs = [dedent(box.notes)];
  for (let part = box, isLast = true; part.parent; part = part.parent) {
    isLast &&= !part.parent.ticked && part.parent.parts.at(-1) === part;
    const whole = `${isLast ? 'This completes' : 'Part of'}: ${part.parent.title}`;
    paragraphs.push(`${whole}\n${dedent(part.parent.notes)}`.trim());
  }
  const detail = paragraphs.filter(Boolean).join('\n\n');
  const named = [...`${box.title}\n${detail}`.matchAll(CODE_SPAN)].flatMap(([, , code = '']) => {
    const found = pathNamedBy(code.replace(/(:\d+|#L\d+)([-:]L?\d+)?$/, ''), true);
    return found?.certain && found.path !== '**' ? [found.path] : [];
  });
  return { title: box.title, detail, files: unique(named) };
}

function dedent(typed: string[]): string {
  const lines = typed.map((line) => line.trimEnd());
  const margin = lines.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return lines.map((line) => line.slice(margin)).join('\n');
}

function goalOf(document: Document, firstBoxLine: number): string {
  const section = sectionsOf(document).find(({ name, blocks }) => {
    return name === 'Goal' && blocks.length > 0 && blocks.every((block) => markOf(block) === undefined);
  });
  const before = document.blocks.filter(({ line }) => line < firstBoxLine);
  // "Task 1" or "Task: rename it" heads a step, not the plan.
  if (section && !/^\W*task/i.test(document.lines[section.line - 1] ?? '')) return section.text;
  const [first] = before;
  const title =
    first?.kind === 'heading' && !/^(tasks|to-?do|steps|plan|checklist):?$/i.test(first.text) ? first.text : '';
  const introEnd = before.findLast((block) => block.kind !== 'heading' && !/^\S+:\W*$/.test(block.text))?.lastLine ?? 0;
  const intro = textBetween(document, first?.kind === 'heading' ? first.lastLine + 1 : 1, introEnd);
  return `${title}\n\n${intro}`.trim();
}
