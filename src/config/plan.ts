import type { Plan } from '../core/brief.ts';
import { LoopError } from '../core/errors.ts';
import { paragraphs } from '../core/markdown.ts';
import { listSome, unique } from '../core/text.ts';
import { type Document, readMarkdown, textBetween } from './markdown/document.ts';
import { CODE_SPAN } from './markdown/inline.ts';
import { ancestorsOf, boxesIn, boxOf, type Item } from './markdown/outline.ts';
import { pathNamedBy } from './markdown/paths.ts';
import { sectionsOf } from './markdown/sections.ts';
import { refuseStrayBoxes } from './markdown/stray-boxes.ts';

const MAX_TASKS = 200;
const STOCK_WORDS = /\b(tasks?|to[- ]?dos?|steps?|plan|(check ?)?list|implementation)\b/gi;

/** An unticked box is a task, unless it has unticked boxes under it: those are then its tasks. */
export function readPlan(text: string): Plan {
  const document = readMarkdown(text);
  const boxes = boxesIn(document);
  refuseStrayBoxes(document, boxes);
  const tasks = boxes.filter(isTask);
  const [first, last] = [boxes[0], boxes.at(-1)];
  if (!first || !last) throw new LoopError('input', 'The plan has no tasks. Write each as "- [ ] what to do".');
  if (tasks.length === 0) throw new LoopError('input', 'Every box in the plan is ticked: there is nothing to do.');
  if (tasks.length > MAX_TASKS) {
    throw new LoopError(
      'input',
      `The plan has ${tasks.length} unticked boxes, and the limit is ${MAX_TASKS}. Split it.`,
    );
  }
  // What a group of all the boxes says is the goal. What a group of some says goes with each of those.
  const isPartial = (item: Item): boolean =>
    item.kind !== 'group' || !ancestorsOf(first).includes(item) || !ancestorsOf(last).includes(item);
  const start = ancestorsOf(first).findLast(isPartial) ?? first;
  return {
    goal: goalOf(document, start.line) || `Do these tasks: ${listSome(tasks.map(({ title }) => title))}`,
    tasks: tasks.map((task) => taskOf(task, ancestorsOf(task).filter(isPartial))),
  };
}

/** Ticks the tasks with these titles, and each box whose last unticked part that was. Nothing else changes. */
export function tickPlan(text: string, titles: string[]): string {
  const unticked = boxesIn(readMarkdown(text)).filter(({ kind }) => kind === 'unticked');
  const done = new Set<Item>();
  for (const title of titles) {
    const task = unticked.find((box) => box.title === title && isTask(box) && !done.has(box));
    if (task) done.add(task);
  }
  const isDone = (box: Item): boolean => (isTask(box) ? done.has(box) : partsOf(box).every(isDone));
  const ticked = new Set(unticked.filter(isDone).map(({ line }) => line));
  const lines = text.split(/(?<=\n|\r(?!\n))/);
  return lines.map((line, index) => (ticked.has(index + 1) ? line.replace(/\[\s?\]/, '[x]') : line)).join('');
}

function isTask(box: Item): boolean {
  return box.kind === 'unticked' && partsOf(box).length === 0;
}

function partsOf({ children }: Item): Item[] {
  return children.filter(({ kind }) => kind === 'unticked');
}

/** @param wholes What the task is a part of, from its parent outwards. */
function taskOf(task: Item, wholes: Item[]): Plan['tasks'][number] {
  let isLast = true;
  const context = wholes.map((whole, index) => {
    isLast &&= whole.kind === 'unticked' && partsOf(whole).at(-1) === (wholes[index - 1] ?? task);
    const saysNothing = whole.kind === 'group' && !whole.notes && fitsAnyPlan(whole.title);
    return !saysNothing && `${isLast ? 'This completes' : 'Part of'}: ${whole.title}\n${dedent(whole.notes)}`.trim();
  });
  const detail = paragraphs(dedent(task.notes), ...context);
  const named = [...`${task.title}\n${detail}`.matchAll(CODE_SPAN)].flatMap(([, , code = '']) => {
    const found = pathNamedBy(code.replace(/(:\d+|#L\d+)([-:,]L?\d+)*$/, ''), true);
    return found?.certain && found.path !== '**' ? [found.path] : [];
  });
  return { title: task.title, detail, files: unique(named) };
}

function dedent(text: string): string {
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd());
  const margin = Math.min(...lines.filter(Boolean).map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(margin)).join('\n');
}

/** The Goal section, or else the title and the text before the line at which the tasks start. */
function goalOf(document: Document, startLine: number): string {
  const section = sectionsOf(document).find(
    ({ name, line, blocks }) =>
      name === 'Goal' &&
      blocks.length > 0 &&
      !blocks.some(boxOf) &&
      // "Task 1" or "Task: rename it" heads a step, not the plan.
      !/^\W*task/i.test(document.lines[line - 1] ?? ''),
  );
  if (section) return section.text;
  const before = document.blocks.filter(({ line }) => line < startLine);
  const heading = before[0]?.kind === 'heading' ? before[0] : undefined;
  const introEnd = before.findLast((block) => block.kind !== 'heading' && !/^\S+:\W*$/.test(block.text))?.lastLine ?? 0;
  const title = heading && !fitsAnyPlan(heading.text) && heading.text;
  return paragraphs(title, textBetween(document, (heading?.lastLine ?? 0) + 1, introEnd));
}

/** A title such as "TODO" or "1. Implementation tasks". */
function fitsAnyPlan(title: string): boolean {
  return !/\p{L}/u.test(title.replace(STOCK_WORDS, ''));
}
