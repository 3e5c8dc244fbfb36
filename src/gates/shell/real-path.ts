import { lstatSync, readFileSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, parse, sep } from 'node:path';
import { attempt } from '../attempt.ts';

const MAX_LINKS = 40;
const MAX_READ_BYTES = 50_000_000;
const SEPARATORS = sep === '/' ? '/' : /[\\/]/;

interface Options {
  /** Deleting a link leaves its target alone. */
  keepLastLink?: boolean;
  /** Links that are not on disk yet, and their targets. */
  links?: ReadonlyMap<string, string>;
}

/** Where an absolute path leads. Unlike `realpath`, it needs no part of it to exist. */
export function realPath(path: string, { keepLastLink = false, links }: Options = {}): string {
  let current = '';
  const pending: string[] = [];
  const follow = (next: string): void => {
    const { root } = parse(next);
    if (isAbsolute(next)) current = root.replaceAll('/', sep).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
    for (const name of next.slice(root.length).split(SEPARATORS).reverse()) pending.push(name);
  };
  follow(path);

  let followed = 0;
  let missing: string | undefined;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '..') current = dirname(current);
    if (name === '' || name === '.' || name === '..') continue;
    const next = current.endsWith(sep) ? current + name : current + sep + name;
    const stats = missing && next.startsWith(missing) ? undefined : statsOf(next);
    if (!stats && !(missing && next.startsWith(missing))) missing = next + sep;
    const target = links?.get(next) ?? (stats?.isSymbolicLink() ? attempt(() => readlinkSync(next)) : undefined);
    if (target === undefined) current = stats && process.platform !== 'linux' ? inTrueCase(next) : next;
    else if ((keepLastLink && pending.length === 0) || ++followed > MAX_LINKS) current = next;
    else follow(target);
  }
  return current;
}

/** Undefined when there is nothing to see there, for any reason. */
export function statsOf(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Null: there is no file. Undefined: it cannot be read, or is not a plain file, which could block for ever. */
export function textOnDisk(path: string): string | null | undefined {
  const stats = statsOf(path);
  if (!stats) return null;
  return stats.isFile() && stats.size <= MAX_READ_BYTES ? attempt(() => readFileSync(path, 'utf8')) : undefined;
}

/** On macOS and Windows `.CURSOR` is `.cursor`. */
function inTrueCase(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}
