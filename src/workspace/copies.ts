import { constants, existsSync, realpathSync, statSync } from 'node:fs';
import { copyFile, mkdir, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, posix, relative, win32 } from 'node:path';
import picomatch from 'picomatch';
import writeFileAtomic from 'write-file-atomic';
import { LoopError } from '../core/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { gitPath, isWithin } from '../system/paths.ts';
import { blockingParent, entryAt, parentsOf } from './disk.ts';
import type { Git } from './git.ts';
import { junkExclusions, UNFINISHED } from './junk.ts';

/** The files that one checkout gets from the user's. Each stays listed after its original or its setting has gone. */
export class Copies {
  readonly #patterns: string[];
  readonly #listFile: string;
  #listed = new Set<string>();

  constructor(patterns: string[], listFile: string) {
    this.#patterns = patterns;
    this.#listFile = listFile;
  }

  has(path: string): boolean {
    return this.#listed.has(path);
  }

  /** Adds to the list, and returns, what the patterns name now in the checkout where `user` runs. */
  async find(user: Git): Promise<Set<string>> {
    const found = await findCopies(user, this.#patterns);
    this.#listed = new Set([...(readIfPresent(this.#listFile)?.split('\0') ?? []), ...found]);
    if (found.size > 0) await writeFileAtomic(this.#listFile, [...this.#listed].join('\0'));
    return found;
  }

  /** Copies what `folder` lacks. Returns the links that it left out, which lead to no file in the user's checkout. */
  async copyInto(folder: string, user: Git, signal?: AbortSignal): Promise<string[]> {
    return copyMissing(user.folder, folder, await this.find(user.with({ signal })), signal);
  }
}

/** The untracked files, ignored or not, that the `copy` setting names: paths or globs from the checkout's top. */
export async function findCopies(git: Git, patterns: string[]): Promise<Set<string>> {
  const found = await Promise.all(
    patterns.map(normalize).map(async (pattern) => {
      const { base, isGlob } = picomatch.scan(pattern);
      const matches = picomatch(pattern, { dot: true });
      const within = isGlob ? base || '.' : pattern;
      const paths = await git.fields(['ls-files', '-z', '--others', ...junkExclusions(pattern), '--', within]);
      return paths.filter((path) => !path.endsWith('/') && [...parentsOf(path), path].some((part) => matches(part)));
    }),
  );
  return new Set(found.flat());
}

async function copyMissing(from: string, to: string, paths: Set<string>, signal?: AbortSignal): Promise<string[]> {
  const skipped: string[] = [];
  const folders = new Set([...paths].flatMap(parentsOf));
  for (const path of paths) {
    signal?.throwIfAborted();
    if (entryAt(to, path) || blockingParent(to, path) !== undefined) continue;
    const [source, destination] = [join(from, path), join(to, path)];
    const real = existsSync(source) ? realpathSync.native(source) : undefined;
    if (real === undefined || !isWithin(from, real)) {
      skipped.push(path);
      continue;
    }
    await mkdir(dirname(destination), { recursive: true });
    const target = gitPath(from, real);
    if (target !== path && (paths.has(target) || folders.has(target))) {
      await symlink(relative(dirname(source), real), destination);
    } else if (statSync(real).isFile()) {
      await rm(destination + UNFINISHED, { force: true });
      await copyFile(real, destination + UNFINISHED, constants.COPYFILE_FICLONE);
      await rename(destination + UNFINISHED, destination);
    } else {
      skipped.push(path);
    }
  }
  return skipped;
}

function normalize(pattern: string): string {
  const path = posix
    .normalize(process.platform === 'win32' ? pattern.replaceAll('\\', '/') : pattern)
    .replace(/\/$/, '');
  if (win32.isAbsolute(pattern) || /^(\.\.?|~)(\/|$)/.test(path)) {
    throw new LoopError('input', `The copy setting has "${pattern}". Name a file or folder inside the project.`);
  }
  return path;
}
