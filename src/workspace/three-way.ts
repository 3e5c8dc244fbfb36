import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unique } from '../core/text.ts';
import { withScratchFolder } from './disk.ts';
import { type Git, gitFailure } from './git.ts';
import { IndexFile } from './index-file.ts';

export interface Conflict {
  outcome: 'conflict';
  paths: string[];
}

/**
 * Adds what changed from `base` to `theirs` to `ours`, following renames. Each is a commit or a tree. It works in an
 * empty stand-in for a worktree, since `git merge-tree` takes a base only from version 2.40.
 */
export function mergeTrees(
  git: Git,
  commonDir: string,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
): Promise<{ outcome: 'merged'; tree: string } | Conflict> {
  return withScratchFolder(async (gitDir) => {
    const folder = join(gitDir, 'files');
    mkdirSync(folder);
    mkdirSync(join(gitDir, 'reftable'));
    writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/.invalid\n');
    writeFileSync(join(gitDir, 'commondir'), `${commonDir}\n`);
    const env = { GIT_DIR: gitDir, GIT_WORK_TREE: folder, GIT_LFS_SKIP_SMUDGE: '1' };
    const config = ['merge.directoryRenames=false'];
    const index = new IndexFile(git.with({ folder, env, config }), join(gitDir, 'index'));
    await index.load(ours);

    const args = ['merge-recursive', base, '--', ours, theirs];
    const { ok, stdout, stderr } = await index.git.attempt(args);
    if (ok) return { outcome: 'merged', tree: await index.writeTree() };
    const unmerged = await index.git.fields(['ls-files', '-z', '--unmerged']);
    if (unmerged.length === 0) throw gitFailure(args, stderr + stdout);
    // A file that a folder displaces is reported under its name plus the side that it came from.
    const paths = unmerged.map((row) => row.slice(row.indexOf('\t') + 1).replace(/~[0-9a-f]{40,64}$/, ''));
    return { outcome: 'conflict', paths: unique(paths) };
  });
}
