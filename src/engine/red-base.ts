import type { RunState, Snapshot } from '../core/state.ts';
import { unique } from '../core/text.ts';
import { graftTests, holdsInlineTests } from '../gates/inline-tests.ts';
import { isTestFile } from '../gates/test-files.ts';
import { type Replacement, readFiles, replaceFiles } from '../workspace/contents.ts';
import type { Bench } from './bench.ts';

/**
 * The base with the tests that a tests step left at `head`, and nothing of the implementation. This is where a test
 * must fail, even if it was written after the code.
 * @param listed The files that the step's report says hold its tests.
 */
export async function redBaseAfter(bench: Bench, state: RunState, head: Snapshot, listed: string[]): Promise<Snapshot> {
  const { repository } = bench.run;
  const previous = state.redBase ?? state.base;
  if (previous.tree === state.head.tree) return head;

  const [written, differing] = await Promise.all([
    bench.changedSince(state.head, head),
    bench.changedSince(previous, head),
  ]);
  const claimed = listed.filter((path) => differing.includes(path) && (isTestFile(path) || holdsInlineTests(path)));
  const paths = unique([...written, ...claimed]);
  if (paths.length === 0) return previous;

  const mixed = paths.filter((path) => holdsInlineTests(path) && !isTestFile(path));
  const [old, now] = await Promise.all([
    readFiles(repository, previous.commit, mixed),
    readFiles(repository, head.commit, mixed),
  ]);
  const files = paths.map(
    (path): Replacement =>
      mixed.includes(path)
        ? { path, text: graftTests(old.get(path) ?? '', now.get(path) ?? '') }
        : { path, from: head.commit },
  );
  const redBase = await replaceFiles(repository, previous.commit, files);
  await repository.keep('red', redBase.commit);
  return redBase;
}
