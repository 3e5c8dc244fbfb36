import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import picomatch from 'picomatch';
import * as z from 'zod';
import { readIfPresent } from '../../system/files.ts';
import { gitPath } from '../../system/paths.ts';
import { foldersBelow } from '../folders.ts';

const Table = z.record(z.string(), z.string().catch('')).catch({});

// The package manager reports a broken manifest better than Loop could, so whatever is unreadable here is left out.
const Manifest = z.object({
  name: z.string().catch(''),
  packageManager: z.string().catch(''),
  scripts: Table,
  dependencies: Table,
  devDependencies: Table,
  optionalDependencies: Table,
  peerDependencies: Table,
  workspaces: z
    .union([z.array(z.string()), z.object({ packages: z.array(z.string()) }).transform(({ packages }) => packages)])
    .catch([]),
});

export type Package = z.infer<typeof Manifest> & { folder: string };

export function readPackage(folder: string): Package | undefined {
  const text = readIfPresent(join(folder, 'package.json'));
  return text === undefined ? undefined : { ...Manifest.catch(Manifest.parse({})).parse(parse(text)), folder };
}

export function dependenciesOf(pkg: Package): string[] {
  return Object.keys({
    ...pkg.dependencies,
    ...pkg.devDependencies,
    ...pkg.optionalDependencies,
    ...pkg.peerDependencies,
  });
}

const MAX_MEMBER_DEPTH = 4;

/** The packages of the workspace whose root is `root`, each after those that it depends on. */
export function membersOf(root: Package): Package[] {
  const patterns = [...root.workspaces, ...pnpmPatterns(root.folder)]
    .map((pattern) => pattern.replace(/\/$/, ''))
    .filter((pattern) => pattern !== '');
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  if (wanted.length === 0) return [];
  const ignore = patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1));
  const isMember = picomatch(wanted, { ignore });
  const members = foldersBelow(root.folder, MAX_MEMBER_DEPTH)
    .filter((folder) => isMember(gitPath(root.folder, folder)))
    .flatMap((folder) => readPackage(folder) ?? []);

  const seen = new Set<Package>();
  const afterItsDependencies = (member: Package): Package[] => {
    if (seen.has(member)) return [];
    seen.add(member);
    const needed = dependenciesOf(member);
    return [...members.filter(({ name }) => needed.includes(name)).flatMap(afterItsDependencies), member];
  };
  return members.flatMap(afterItsDependencies);
}

function pnpmPatterns(folder: string): string[] {
  const yaml = readIfPresent(join(folder, 'pnpm-workspace.yaml'))?.replace(/#.*/g, '') ?? '';
  const list = /^packages:([^]*?)(?=^\w|(?![^]))/m.exec(yaml)?.[1] ?? '';
  return (list.match(/[^\s'",[\]]+/g) ?? []).filter((word) => word !== '-');
}
