import { clip, clipMiddle } from '../core/text.ts';
import type { Judgement } from './judge.ts';
import { isTelling } from './passage.ts';

const LIMIT = 2500;
const LIMIT_WHEN_PASSED = 400;
const MAX_FAILURES = 6;
const MAX_LINE_LENGTH = 400;
const TROUBLE = /\b(\w*error|exception|fail(ed|ure)?|fatal|panic|cannot|not found)\b/i;
const GOOD_NEWS = /^\s*(✔|✓|ok |PASS|--- PASS)|( PASSED|\.\.\. ok)\b/;

/** The part of the output that explains the outcome. `output` is redacted already. */
export async function excerptOf(
  { outcome, reports, note }: Judgement,
  output: string,
  redact: (text: string) => Promise<string>,
): Promise<string> {
  if (outcome === 'passed') return lastOf(linesOf(output.slice(-10 * LIMIT_WHEN_PASSED)), LIMIT_WHEN_PASSED);
  const explained = reports.flatMap(({ explanations }) => explanations).filter(({ lines }) => lines.length > 1);
  const failures = await Promise.all(explained.slice(0, MAX_FAILURES).map(({ lines }) => redact(lines.join('\n'))));
  const parts = note ? [await redact(note)] : [];
  // What ran last is what hung.
  if (outcome === 'timed-out') parts.push(...failures.slice(0, 2), lastOf(linesOf(output), LIMIT));
  else if (failures.length > 0 && outcome !== 'missing')
    parts.push(...failures.map((text) => linesOf(text).join('\n')));
  else parts.push(...aroundTrouble(linesOf(output)));
  if (explained.length > MAX_FAILURES) parts.push('… and more failures.');
  return fit(parts.filter((part) => part !== ''));
}

/** From the first sign of trouble, which is usually the cause, and the end, which is usually the verdict. */
function aroundTrouble(all: string[]): string[] {
  if (all.join('\n').length <= LIMIT) return [all.join('\n')];
  const lines = all.filter((line) => !GOOD_NEWS.test(line));
  const first = lines.findIndex((line) => TROUBLE.test(line));
  if (first < 0) return [lastOf(lines, LIMIT)];
  const fromThere = lines.slice(Math.max(0, first - 3));
  const text = fromThere.join('\n');
  return text.length <= LIMIT ? [text] : [clip(text, LIMIT * 0.6), lastOf(fromThere, LIMIT * 0.39)];
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .filter(isTelling)
    .map((line) =>
      clip(
        line.replace(/^ {4,}/, (indent) => ' '.repeat(indent.length / 2)),
        MAX_LINE_LENGTH,
      ),
    );
}

function lastOf(lines: string[], limit: number): string {
  let length = 0;
  return lines.slice(lines.findLastIndex((line) => (length += line.length + 1) > limit) + 1).join('\n');
}

/** Shares the room among the parts; what a short one leaves goes to the longer ones. */
function fit(parts: string[]): string {
  let room = LIMIT - 2 * parts.length;
  let share = room;
  for (const [index, { length }] of parts.toSorted((a, b) => a.length - b.length).entries()) {
    share = Math.floor(room / (parts.length - index));
    if (length > share) break;
    room -= length;
  }
  return parts.map((part) => clipMiddle(part, share)).join('\n\n');
}
