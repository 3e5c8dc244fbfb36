import { appendFileSync, closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { MAX_EVENT_TEXT, RunEvent } from '../core/event.ts';
import { clip, printable } from '../core/text.ts';
import type { RunFolder } from './run-folder.ts';

const LOG = 'events.jsonl';
/** Nearly every line is far shorter. */
const LINE_BYTES = 2 * MAX_EVENT_TEXT;
const LEAST_TAIL_BYTES = 256 * 1024;

export function appendEvent(folder: RunFolder, event: RunEvent): void {
  appendFileSync(folder.file(LOG), `${JSON.stringify(event)}\n`);
}

/** Ends a line that a crash cut short, so that it does not take the next event with it. */
export function mendLog(folder: RunFolder): void {
  if (!['', '\n'].includes(tailOf(folder, 1))) appendFileSync(folder.file(LOG), '\n');
}

/** The last events, at a cost that does not grow with the log. */
export function recentEvents(folder: RunFolder, count: number): RunEvent[] {
  const lines = tailOf(folder, Math.max(LEAST_TAIL_BYTES, count * LINE_BYTES)).split('\n');
  return lines
    .slice(-count - 1)
    .flatMap(parseLine)
    .slice(-count);
}

export async function* allEvents(folder: RunFolder): AsyncGenerator<RunEvent> {
  if (!folder.has(LOG)) return;
  for await (const line of createInterface({ input: createReadStream(folder.file(LOG)) })) yield* parseLine(line);
}

function tailOf(folder: RunFolder, bytes: number): string {
  if (!folder.has(LOG)) return '';
  const descriptor = openSync(folder.file(LOG), 'r');
  try {
    const { size } = fstatSync(descriptor);
    const tail = Buffer.alloc(Math.min(size, bytes));
    readSync(descriptor, tail, 0, tail.length, size - tail.length);
    return tail.toString();
  } finally {
    closeSync(descriptor);
  }
}

function parseLine(line: string): RunEvent[] {
  try {
    const event = RunEvent.parse(JSON.parse(line));
    return [{ ...event, text: printable(clip(event.text, MAX_EVENT_TEXT)) }];
  } catch {
    return []; // Cut short by a crash, or by the start of the tail.
  }
}
