import * as z from 'zod';
import { GATES } from './steps.ts';

export const Ask = z.object({
  id: z.string(),
  gate: z.enum(GATES),
  question: z.string(),
  reason: z.string(),
  subject: z.discriminatedUnion('kind', [
    /** A command, a path, or a tool with its input. */
    z.object({ kind: z.literal('action'), text: z.string() }),
    z.object({ kind: z.literal('write'), path: z.string(), diff: z.string() }),
    /** Commands that Loop itself would run. */
    z.object({ kind: z.literal('commands'), commands: z.array(z.string()) }),
    /** The plan and the result are in the run's state. `questions` are the design's, in interactive mode. */
    z.object({
      kind: z.literal('plan'),
      questions: z.array(z.object({ question: z.string(), assumption: z.string() })),
    }),
    z.object({ kind: z.literal('result') }),
  ]),
  deadline: z.number(),
});
export type Ask = z.infer<typeof Ask>;

export const Answer = z.object({
  /** `always` allows the same action for the rest of the run. */
  choice: z.enum(['once', 'always', 'deny']),
  /** For the agent. With `deny`, it sends a plan or a result back instead of stopping the run. */
  note: z.string().optional(),
  /** To the design's questions, in order. An empty one accepts the assumption. */
  replies: z.array(z.string()).optional(),
});
export type Answer = z.infer<typeof Answer>;

/** All that a face can tell a live run. */
export const Control = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('stop') }),
  /** Stops at once but as an interruption, so that another process can take the run up. */
  z.object({ kind: z.literal('release') }),
  z.object({ kind: z.literal('wind-down') }),
  z.object({ kind: z.literal('retry') }),
  z.object({ kind: z.literal('prompt'), text: z.string().trim().min(1).max(10_000) }),
  z.object({ kind: z.literal('answer'), id: z.string(), answer: Answer }),
]);
export type Control = z.infer<typeof Control>;
