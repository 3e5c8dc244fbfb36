import type { Snapshot } from '../core/state.ts';
import { findCopies } from './copies.ts';
import { diffTrees, pathsOf } from './diffs.ts';
import { IndexFile } from './index-file.ts';
import type { Repository } from './repository.ts';
import { findSecrets, type HoldsSecret } from './secrets.ts';
import { canStage, listUncommitted, stageUncommitted } from './uncommitted.ts';

export interface StartingPoint {
  /** The user's HEAD. Null before their first commit. */
  origin: string | null;
  /** What the user sees, as a commit: `origin` itself, or a commit of their uncommitted work on it. */
  base: Snapshot;
  /** The paths in which `base` differs from `origin`. */
  carried: string[];
  /** Changed files that hold a secret. `base` has them as `origin` does. */
  withheld: string[];
  /** Changed files that cannot be read, and new ones over 100 MB. `base` lacks these changes too. */
  skipped: string[];
}

/** Records and pins the user's checkout as it is now, less the files that `copy` names. */
export async function captureStartingPoint(
  repository: Repository,
  { holdsSecret, copy = [], signal }: { holdsSecret: HoldsSecret; copy?: string[]; signal?: AbortSignal },
): Promise<StartingPoint> {
  const git = repository.git.with({ signal });
  const [{ head: origin, changes: all }, copies] = await Promise.all([listUncommitted(git), findCopies(git, copy)]);
  const parent = origin === null ? null : await repository.snapshot(origin);
  const before = parent?.tree ?? (await repository.emptyTree());

  const wanted = all.filter(({ path }) => !copies.has(path));
  const skipped = new Set(pathsOf(wanted.filter((change) => !canStage(git.folder, change))));
  const changes = wanted.filter(({ path }) => !skipped.has(path));
  const withheld = await findSecrets(repository, { commit: before, folder: git.folder, changes, holdsSecret, signal });
  const safe = changes.filter(({ path }) => !withheld.has(path));
  const tree =
    safe.length === 0
      ? before
      : await IndexFile.temporary(git, before, async (index) => {
          await stageUncommitted(index, safe);
          return index.writeTree();
        });

  const carried = tree === before ? [] : pathsOf(await diffTrees(git, before, tree));
  const message = carried.length > 0 ? '[loop] Your uncommitted work, as the run found it' : '[loop] An empty start';
  const base = parent?.tree === tree ? parent : await repository.createCommit(tree, origin, message);
  await repository.keep('base', base.commit);
  return { origin, base, carried, withheld: [...withheld], skipped: [...skipped] };
}
