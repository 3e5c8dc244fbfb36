import { lstatSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, parse, sep } from 'node:path';

const MAX_LINKS = 40;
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

/** On macOS and Windows `.CURSOR` is `.cursor`. */
function inTrueCase(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** Commands name paths that are too long, not permitted or not paths at all. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
