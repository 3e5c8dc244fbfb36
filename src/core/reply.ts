import { jsonrepair } from 'jsonrepair';
import * as z from 'zod';
import { messageOf } from './errors.ts';
import { clip } from './text.ts';

/** What a reply amounts to. `prose` is all that came before the report. */
export type Reading<Report> =
  | { kind: 'report'; report: Report; prose: string }
  | { kind: 'blocked'; reason: string }
  | { kind: 'unreadable'; problem: string };

// A marker opens a block where an object follows it or it has a line to itself, and so not where it is merely quoted.
const OPENING =
  /<<<\s*LOOP_STATE\s*>>>(?=[\s*`]{0,40}(?:json\w?\s*)?\{(?!\s*\\))|^[ \t*`]{0,9}<<<LOOP_STATE>>>(?=[ \t*`]*\r?\n)/gim;
const CLOSING = /<<<\s*(?:END_|\/)LOOP_STATE\s*>>>/gi;
const NOT_BLOCKED = /^(|no|none|null|false|n\/a|nothing|not blocked)\.?$/i;
const MAX_BLOCK = 500_000;

/** Reads the last block of a reply. */
export function readReply<Report>(reply: string, schema: z.ZodType<Report>): Reading<Report> {
  const opening = [...reply.matchAll(OPENING)].at(-1);
  if (!opening) return { kind: 'unreadable', problem: 'The reply has no <<<LOOP_STATE>>> block with a JSON object.' };

  let fields: unknown;
  try {
    fields = tidy(parseBlock(reply.slice(opening.index + opening[0].length)));
  } catch (error) {
    return { kind: 'unreadable', problem: `The block is not one JSON object: ${clip(messageOf(error), 300)}` };
  }
  const reason = whyBlocked(fields);
  if (reason) return { kind: 'blocked', reason };
  const parsed = schema.safeParse(fields);
  return parsed.success
    ? { kind: 'report', report: parsed.data, prose: reply.slice(0, opening.index) }
    : { kind: 'unreadable', problem: clip(z.prettifyError(parsed.error), 1500) };
}

function parseBlock(rest: string): unknown {
  // A marker that is quoted in a string, or talked of afterwards, closes nothing.
  const closings = [...rest.matchAll(CLOSING)];
  const closing =
    closings.find(({ index }) => /\n[ \t*`]*$/.test(rest.slice(Math.max(index - 20, 0), index))) ?? closings.at(-1);
  const block = rest.slice(0, closing?.index).replace(/^[\s*`]*(?:json\w?)?/i, '');
  if (block.length > MAX_BLOCK) throw new Error(`it is longer than ${MAX_BLOCK} characters`);
  const json = withoutClosingFence(block).trim();
  if (!json.startsWith('{')) throw new Error('it does not start with "{"');
  try {
    return JSON.parse(json);
  } catch (error) {
    // Mending a reply that was cut off would invent its end, such as an empty list of issues.
    if (!closing || !json.endsWith('}')) throw error;
    return JSON.parse(jsonrepair(json));
  }
}

function withoutClosingFence(block: string): string {
  const end = block.lastIndexOf('}') + 1;
  return /^[\s*`;]*(\/\/.*)?[\s*`]*$/.test(block.slice(end)) ? block.slice(0, end) : block;
}

/** Lower-cases keys and drops nulls. A null list of issues is still an answer, so it stays, as an empty one. */
function tidy(value: unknown): unknown {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(tidy);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, item]: [string, unknown]) => [key.trim().toLowerCase(), item]);
  const given = entries.filter(([, item]) => item !== null).map(([key, item]) => [key, tidy(item)]);
  return Object.fromEntries([...(entries.some(([key]) => key === 'issues') ? [['issues', []]] : []), ...given]);
}

const Blocked = z.object({
  blocked: z.union([z.string().trim(), z.literal(true), z.object({ reason: z.string() })]),
  summary: z.string().catch(''),
});

function whyBlocked(fields: unknown): string | undefined {
  const { data } = Blocked.safeParse(fields);
  if (!data) return undefined;
  if (data.blocked === true) return data.summary || 'It gave no reason.';
  const reason = typeof data.blocked === 'string' ? data.blocked : data.blocked.reason;
  return NOT_BLOCKED.test(reason) ? undefined : reason;
}

/** The Markdown under each of the design's headings. A missing one is empty. */
export function designSections(prose: string): Record<'requirements' | 'directions' | 'solution', string> {
  const headings = [...prose.matchAll(DESIGN_HEADING)];
  const under = (name: string): string => {
    const index = headings.findLastIndex((heading) => heading[1]?.toLowerCase().startsWith(name));
    const heading = headings[index];
    const body = heading ? prose.slice(heading.index + heading[0].length, headings[index + 1]?.index) : '';
    return withoutReport(body).trim();
  };
  return { requirements: under('requirement'), directions: under('direction'), solution: under('solution') };
}

/** What was said before the first report. */
export function withoutReport(text: string): string {
  return text.split(/(?:```\w*\s*|\*\*)?<<<\s*LOOP_STATE/i)[0] ?? '';
}

export const DESIGN_HEADING = /(?:#{1,4} |^\*\*)(?:\d\. )?(requirement|direction|solution)s?[:* \t]*$/gim;
