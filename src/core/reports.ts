import * as z from 'zod';
import { Criterion, Issue } from './state.ts';
import { clip, unique } from './text.ts';

const word = z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string().trim().min(1));
const id = word.transform((value) => clip(value, 40));
const line = z.string().trim().min(1).max(4000);
const command = z.union([line, z.object({ command: line }).transform((given) => given.command)], 'Expected a command');
const prose = (limit: number): z.ZodType<string> => word.transform((value) => clip(value, limit));
const optionalProse = (limit: number): z.ZodType<string> => prose(limit).catch('');

/** A lone item stands for a list of one, and an empty string for none. */
function listOf<Item>(item: z.ZodType<Item>, limit = 200): z.ZodType<Item[]> {
  return z.preprocess((value) => [value ?? []].flat().filter((one) => one !== ''), z.array(item).max(limit));
}

/** One of `choices`, in any letter case and with any separators. */
function oneOf<Choice extends string>(choices: readonly Choice[]): z.ZodType<Choice> {
  const bare = (value: unknown): unknown =>
    typeof value === 'string' ? value.toLowerCase().replace(/[\s_-]/g, '') : value;
  return z.preprocess((value) => choices.find((choice) => bare(choice) === bare(value)) ?? value, z.enum(choices));
}

const summary = optionalProse(1500);
const files = listOf(prose(400), 1000);

const PlannedTask = z.object({ id: optionalProse(40), title: prose(600), files, after: listOf(id) });
type PlannedTask = z.infer<typeof PlannedTask>;

export const DesignReport = z.object({
  summary,
  criteria: listOf(z.object({ id, text: prose(600), proof: oneOf(Criterion.shape.proof.options) }), 100)
    .refine((criteria) => criteria.length > 0, 'Give at least one criterion')
    .refine(haveOwnIds, 'Each criterion needs an id of its own'),
  tasks: listOf(PlannedTask)
    .transform((tasks) => tasks.map((task, index) => ({ ...task, id: task.id || `T${index + 1}` })))
    .refine(haveOwnIds, 'Each task needs an id of its own')
    .refine((tasks) => inDependencyOrder(tasks).length === tasks.length, 'The tasks wait for each other in a circle')
    .transform(inDependencyOrder),
  setup: listOf(command, 30),
  checks: listOf(command, 30),
  replaces: listOf(command, 30),
  questions: listOf(
    z.preprocess(
      (given) => (typeof given === 'string' ? { question: given } : given),
      z.object({ question: prose(500), assumption: optionalProse(500) }),
    ),
    20,
  ),
});
export type DesignReport = z.infer<typeof DesignReport>;

export interface TestsReport {
  summary: string;
  tests: { criteria: string[]; command: string; files: string[]; names: string[] }[];
}

export function testsReport(criteria: Criterion[]): z.ZodType<TestsReport> {
  const known = listOf(criterionId(criteria));
  const entry = z
    .object({ criteria: known, criterion: known, command, files, names: listOf(word) })
    .transform(({ criterion, ...rest }) => ({ ...rest, criteria: unique([...rest.criteria, ...criterion]) }));
  return z.object({ summary, tests: listOf(entry, 100) });
}

const subject = listOf(prose(400)).transform((subjects) => subjects[0] ?? '');
const Dispute = z
  .object({ criterion: subject, criteria: subject, file: subject, reason: optionalProse(1500) })
  .transform(({ criterion, criteria, file, reason }) => ({ criterion: criterion || criteria, file, reason }))
  .refine(({ criterion, file, reason }) => !reason || criterion || file, 'Name the criterion or the file');

export const ImplementReport = z.object({
  summary,
  dispute: z
    .preprocess(
      (given) => (given === false || (typeof given === 'string' && /^(|no|none|n\/a)$/i.test(given)) ? [] : given),
      listOf(Dispute),
    )
    .transform((disputes) => disputes.find(({ reason }) => reason)),
});
export type ImplementReport = z.infer<typeof ImplementReport>;

export interface ReviewReport {
  summary: string;
  criteria: { id: string; met: boolean; evidence: string }[];
  issues: Pick<Issue, 'id' | 'severity' | 'level' | 'description' | 'files'>[];
}

export function reviewReport(criteria: Criterion[]): z.ZodType<ReviewReport> {
  const ids = criteria.map((criterion) => criterion.id);
  const judgement = z.object({
    id: id.transform((given) => ids.find((known) => sameId(known, given)) ?? given),
    met: z.union([z.boolean(), z.stringbool()], 'Expected true or false'),
    evidence: optionalProse(600),
  });
  const issue = z.object({
    id: optionalProse(40),
    severity: oneOf(Issue.shape.severity.options),
    level: oneOf(Issue.shape.level.options).catch('implementation'),
    description: prose(1500),
    files,
  });
  return z.object({
    summary,
    criteria: listOf(judgement).superRefine((judged, context) => {
      const missing = ids.filter((known) => !judged.some((one) => one.id === known));
      if (missing.length > 0) context.addIssue(`Judge every criterion. Missing: ${missing.join(', ')}`);
    }),
    issues: z.array(issue, 'Expected a list of issues, even if it is empty').max(200),
  });
}

function criterionId(criteria: Criterion[]): z.ZodType<string> {
  const ids = criteria.map((criterion) => criterion.id);
  return id.transform((given) => ids.find((known) => sameId(known, given)) ?? given).pipe(z.enum(ids));
}

export function sameId(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

function haveOwnIds(items: { id: string }[]): boolean {
  return unique(items.map((item) => item.id.toLowerCase())).length === items.length;
}

/** Keeps the given order as far as `after` allows. Tasks that wait for each other are left out. */
function inDependencyOrder(tasks: PlannedTask[]): PlannedTask[] {
  const waiting = [...tasks];
  const ordered: PlannedTask[] = [];
  const isReady = (task: PlannedTask): boolean =>
    !task.after.some((earlier) => waiting.some((other) => other !== task && sameId(other.id, earlier)));
  for (let next = waiting.findIndex(isReady); next >= 0; next = waiting.findIndex(isReady)) {
    ordered.push(...waiting.splice(next, 1));
  }
  return ordered;
}
