import * as z from 'zod';

export const MAX_EVENT_TEXT = 2000;

/** One line of `events.jsonl`. The log is for watching: nothing reads it to decide anything. */
export const RunEvent = z.object({
  at: z.number(),
  /**
   * - `step`: the run has moved on. `end`: it has ended.
   * - `say`, `tool`: the agent's words and actions.
   * - `ask`: a question to the user.
   * - `gate`, `audit`: a decision. `allow` is a gate that let an action pass unasked.
   * - `check`: a command that Loop ran.
   */
  kind: z.enum(['step', 'say', 'tool', 'allow', 'ask', 'gate', 'audit', 'check', 'wait', 'notice', 'warning', 'end']),
  /** Redacted, printable, and at most `MAX_EVENT_TEXT` characters. */
  text: z.string(),
});
export type RunEvent = z.infer<typeof RunEvent>;
