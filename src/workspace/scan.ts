import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Change, type EntryChange, parseRaw, RAW_FORMAT } from './diffs.ts';
import { entryAt, withScratchFolder } from './disk.ts';
import { FILE_MODE, type IndexFile, SUBMODULE_MODE } from './index-file.ts';
import { listUntracked } from './junk.ts';

const MAX_REHASHED_BYTES = 50_000_000;

/** How the files on disk differ from an index of Loop's own, in the order of their paths. */
export async function scan(index: IndexFile): Promise<Change[]> {
  // Unlike `diff-files`, `diff` leaves out a file that was only touched, and notes that in the index for next time.
  const refreshing = index.git.with({ config: ['diff.autoRefreshIndex=true'] });
  const [raw, untracked] = await Promise.all([
    refreshing.fields(['diff', ...RAW_FORMAT, '--no-color', '--ignore-submodules=dirty', '--']),
    listUntracked(index.git),
  ]);
  const tracked = parseRaw(raw)
    .filter((change) => !hasCommittedBytes(index.git.folder, change))
    .map(({ path, status, before, after }): Change => {
      const becameRepository = after.mode === SUBMODULE_MODE && before.mode !== SUBMODULE_MODE;
      return { path, status: becameRepository ? 'deleted' : status };
    });
  const added = (await openNestedRepositories(index, untracked)).map((path): Change => ({ path, status: 'added' }));
  return [...tracked, ...added].sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Git reports an untouched file as modified if it was committed against its attributes, such as CRLF under `text`. */
function hasCommittedBytes(folder: string, { path, before, after }: EntryChange): boolean {
  const stats = before.mode === after.mode ? entryAt(folder, path) : undefined;
  if (!stats?.isFile() || stats.size > MAX_REHASHED_BYTES) return false;
  const bytes = readFileSync(join(folder, path));
  const hash = createHash(before.id.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest('hex') === before.id;
}

/** Lists the files of nested repositories as ordinary ones. Git enters such a folder once the index has a path in it. */
async function openNestedRepositories(index: IndexFile, untracked: string[]): Promise<string[]> {
  const isRepository = (path: string): boolean => path.endsWith('/');
  if (!untracked.some(isRepository)) return untracked;
  return withScratchFolder(async (folder) => {
    const probe = await index.copyTo(join(folder, 'index'));
    const id = await probe.git.run(['hash-object', '--stdin']);
    const opened = new Set<string>();
    let paths = untracked;
    for (;;) {
      const closed = paths.filter((path) => isRepository(path) && !opened.has(path));
      if (closed.length === 0) return paths.filter((path) => !isRepository(path));
      for (const path of closed) opened.add(path);
      await probe.put(closed.map((path) => ({ path: `${path}.loop-probe`, mode: FILE_MODE, id })));
      paths = await listUntracked(probe.git);
    }
  });
}
