import { type Dirent, readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import picomatch from 'picomatch';
import { attempt } from '../attempt.ts';

const WILDCARD = /[*?]|\[[^\]/]{1,40}\]/;
/** Matching a name takes time that grows steeply with its stars. */
const MAX_STARS = 6;
const MAX_MATCHES = 200;
const MAX_CACHED = 200;
const matchers = new Map<string, (name: string) => boolean>();

export function isPattern(path: string): boolean {
  return WILDCARD.test(path);
}

/** The part of a path before its first wildcard. */
export function fixedFolderOf(path: string): string {
  const wildcard = path.search(WILDCARD);
  return wildcard < 0 ? path : dirname(`${path.slice(0, wildcard)}x`);
}

/** Whether `pattern` names `path`, or, if `deep`, a folder above it. Both are absolute. */
export function reaches(pattern: string, path: string, deep: boolean): boolean {
  const names = path.split(sep).filter(Boolean);
  // How many of the path's names the pattern may have used up so far.
  let used = [0];
  let inSearch = false;
  for (const part of pattern.split(sep).filter(Boolean)) {
    const [least] = used;
    if (least === undefined) return false;
    inSearch ||= part === '**';
    used =
      part === '**'
        ? Array.from({ length: names.length - least + 1 }, (_, more) => least + more)
        : used.filter((count) => matchesName(part, names[count], inSearch)).map((count) => count + 1);
  }
  return deep ? used.length > 0 : used.includes(names.length);
}

/** The paths on disk that the shell would put in a pattern's place. */
export function matchesOnDisk(pattern: string): string[] {
  const top = fixedFolderOf(pattern);
  if (top === pattern || pattern.includes('**')) return [];
  let paths = [top];
  for (const part of pattern.slice(top.length).split(sep).filter(Boolean)) {
    const namesIn = (folder: string): string[] =>
      isPattern(part)
        ? entriesOf(folder)
            .map(({ name }) => name)
            .filter((name) => matchesName(part, name, false))
        : [part];
    paths = paths.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))).slice(0, MAX_MATCHES);
  }
  return paths;
}

export function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** The shell's wildcards skip hidden names. Those of a search, such as `find`, do not. */
function matchesName(part: string, name: string | undefined, withHidden: boolean): boolean {
  if (part === name) return true;
  if (name === undefined || !isPattern(part) || (name.startsWith('.') && !part.startsWith('.') && !withHidden))
    return false;
  if (part.length > 255 || part.split('*').length > MAX_STARS + 1) return false;
  let matcher = matchers.get(part);
  if (!matcher) {
    if (matchers.size >= MAX_CACHED) matchers.clear();
    const literalGroups = part.replace(/[()|+{}]/g, '\\$&');
    matcher =
      attempt(() => picomatch(literalGroups, { dot: true, posix: true, nonegate: true, windows: false })) ??
      (() => false);
    matchers.set(part, matcher);
  }
  return matcher(name);
}
