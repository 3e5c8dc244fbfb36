import { tickPlan } from '../../config/plan.ts';
import type { RunState, Snapshot } from '../../core/state.ts';
import { readFiles, replaceFiles } from '../../workspace/contents.ts';
import type { Bench } from '../bench.ts';

/** Leaves the branch on the very commit that the last clean round checked. */
export async function handOver(bench: Bench, state: RunState): Promise<Snapshot> {
  const checked = state.rounds.findLast(({ where }) => where === 'clean')?.at;
  const head = checked ?? (await deliverable(bench, state));
  if (head.commit !== state.head.commit) await bench.worktree.moveTo(head);
  return head;
}

const ticked = new WeakMap<Snapshot, Snapshot>();

/** The commit to hand over: the head, with the boxes of the user's plan ticked. It is on no branch until the run completes. */
export async function deliverable(
  { run: { repository } }: Bench,
  { source, head, cycle }: RunState,
): Promise<Snapshot> {
  if (source.kind !== 'plan' || !source.path) return head;
  const known = ticked.get(head);
  if (known) return known;
  const before = (await readFiles(repository, head.commit, [source.path])).get(source.path);
  const text =
    before &&
    tickPlan(
      before,
      source.tasks.map(({ title }) => title),
    );
  if (!text || text === before) return head;
  const { tree } = await replaceFiles(repository, head.commit, [{ path: source.path, text }]);
  const commit = await repository.createCommit(
    tree,
    head.commit,
    `[loop] phase=verify cycle=${cycle}: tick the plan's boxes`,
  );
  await repository.keep('ticked', commit.commit);
  ticked.set(head, commit);
  return commit;
}
