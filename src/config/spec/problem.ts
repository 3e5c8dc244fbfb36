import { oneLine } from '../../core/text.ts';

export interface Problem {
  /** From 1. */
  line: number;
  message: string;
  /** Set when a template's slot is the cause: its text, and the entry that belongs there if a draft has one. */
  slot?: { text: string; entry?: 'maxCycles' | 'noProgress' | 'allowed' | 'forbidden' };
  /** Set when a required entry is not there at all. */
  missing?: 'body' | 'maxCycles' | 'noProgress' | 'forbidden';
}

/** An entry that is there only to say that there is none. */
export const SAYS_NOTHING = /^[^\p{L}\d]*((none|nothing|n\/?a|no restrictions?)\W*)?$/iu;

const WHOLE_SLOT =
  /^(?:<(?!https?:)[^<>]+>|\{\{[^{}]*\}\}|\{[\w ]+\}|\[(?!\s)[^[\]]+\]|(?:TODO|TBD|TBC|FIXME)(?:\s?[:(-].*)?|todo|tbd|\.{3}|…|_{2,}|\?+|X{3,})$/;

/** The template slot that `text` consists of, such as `<command>`, `[describe the goal]` or `TODO`. */
export function slotIn(text: string): string | undefined {
  const bare = text
    .trim()
    .replace(/^(?:[-*+>] +)?(?:\$ )?/, '')
    .replace(/(?<=[>\]}A-Z])\.$/, '');
  const inner = /^(`|\*\*?|_)([^_*].*)\1$/.exec(bare)?.[2] ?? bare;
  return WHOLE_SLOT.test(inner) ? bare : undefined;
}

export function slotProblem(line: number, what: string, slot: NonNullable<Problem['slot']>): Problem {
  return { line, message: `${what} still has the template's ${cite(slot.text)}. Fill it in.`, slot };
}

/** The user's own words, fit for a message. */
export function cite(text: string): string {
  return `"${oneLine(text, 60)}"`;
}
