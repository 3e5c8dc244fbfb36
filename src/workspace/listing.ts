import { posix } from 'node:path';
import type { Repository } from './repository.ts';

/** Every file and folder of a commit. */
export async function listPaths(repository: Repository, commit: string): Promise<Set<string>> {
  const paths = await repository.git.fields(['ls-tree', '-r', '-t', '-z', '--name-only', commit]);
  return new Set(paths).add('.');
}

/** These files, and every folder above them. */
export function withFolders(files: string[]): Set<string> {
  const paths = new Set<string>();
  for (const file of files) for (let path = file; !paths.has(path); path = posix.dirname(path)) paths.add(path);
  return paths;
}
