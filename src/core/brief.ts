import * as z from 'zod';

/** Entries of a spec's scope. Paths are globs that the gates enforce; prose is for the agents to read. */
const ScopeEntries = z.object({ paths: z.array(z.string()), prose: z.array(z.string()) });

/** A LOOP_SPEC.md, as understood. */
export const Spec = z.object({
  goal: z.string(),
  checks: z.array(z.string()),
  /** Verification that only a model can judge. */
  rubric: z.array(z.string()),
  success: z.string(),
  maxCycles: z.int(),
  /** Stop after this many iterations in a row with the same result on the same tree. */
  noProgress: z.int(),
  budget: z.object({
    tokens: z.int().optional(),
    dollars: z.number().optional(),
    hours: z.number().optional(),
    calls: z.int().optional(),
  }),
  allowed: ScopeEntries,
  forbidden: ScopeEntries,
  escalation: z.string(),
});
export type Spec = z.infer<typeof Spec>;

/** A Markdown plan: its unticked boxes, in order. */
export const Plan = z.object({
  goal: z.string(),
  /** `detail` is the text nested under the box. */
  tasks: z.array(z.object({ title: z.string(), detail: z.string(), files: z.array(z.string()) })),
});
export type Plan = z.infer<typeof Plan>;
