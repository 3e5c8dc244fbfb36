import { compareWithDisk, type FileText } from './contents.ts';
import { type Change, pathsOf } from './diffs.ts';
import type { Repository } from './repository.ts';

/** Whether a file's new text must be kept out of git. */
export type HoldsSecret = (path: string, before: FileText, after: FileText) => Promise<boolean>;

/** Bounds the text in memory. */
const FILES_AT_ONCE = 200;

interface Search {
  commit: string;
  folder: string;
  changes: Change[];
  holdsSecret: HoldsSecret;
  signal?: AbortSignal;
}

/** The changed files in `folder` that hold a secret which `commit` does not. */
export async function findSecrets(repository: Repository, search: Search): Promise<Set<string>> {
  const { commit, folder, changes, holdsSecret, signal } = search;
  const unread = pathsOf(changes.filter(({ status }) => status !== 'deleted'));
  const found = new Set<string>();
  while (unread.length > 0) {
    const paths = unread.splice(0, FILES_AT_ONCE);
    for (const { path, before, after } of await compareWithDisk(repository, { commit, folder, paths })) {
      signal?.throwIfAborted();
      if (await holdsSecret(path, before, after)) found.add(path);
    }
  }
  return found;
}
