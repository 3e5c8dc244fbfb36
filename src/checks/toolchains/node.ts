import { foldersUpTo } from '../folders.ts';
import { covers, type Role, ROLES, scriptFor } from './check-scripts.ts';
import { dependenciesOf, membersOf, type Package, readPackage } from './package-json.ts';
import { type PackageManager, packageManagerOf } from './package-manager.ts';
import type { Place, Project } from './toolchain.ts';

type Checks = Project['checks'];

export function node({ folder, top }: Place): Project | undefined {
  const own = readPackage(folder);
  if (!own) return undefined;
  const above = foldersUpTo(folder, top)
    .slice(1)
    .flatMap((parent) => readPackage(parent) ?? []);
  const workspace = above.find((parent) => membersOf(parent).some((member) => member.folder === folder));
  const root = workspace ?? own;
  // A package outside any workspace, with no lockfile of its own, still finds its tools in the folders above it.
  const lenders = workspace || packageManagerOf(own).hasLockfile ? [] : above.slice(0, 1);
  const setup = [...lenders, root]
    .filter((pkg) => dependenciesOf(pkg).length > 0 || membersOf(pkg).length > 0)
    .map((pkg) => ({ folder: pkg.folder, command: packageManagerOf(pkg).install }));
  return { setup, checks: checksOf(own, packageManagerOf(lenders[0] ?? root)) };
}

function checksOf(pkg: Package, manager: PackageManager): Checks {
  const members = membersOf(pkg);
  return ROLES.flatMap((role) =>
    scriptFor(role, pkg.scripts) ? ownCheck(pkg, role, manager) : workspaceChecks(pkg, members, role, manager),
  );
}

/** None if a later check runs the same script anyway. */
function ownCheck({ folder, scripts }: Package, role: Role, { name, program }: PackageManager): Checks {
  const script = scriptFor(role, scripts);
  const later = ROLES.slice(ROLES.indexOf(role) + 1).flatMap((other) => scriptFor(other, scripts) ?? []);
  const earlier = ROLES.slice(0, ROLES.indexOf(role)).flatMap((other) => scriptFor(other, scripts) ?? []);
  if (!script || later.some((other) => covers(other, script, scripts))) return [];
  const isDoneEarlier = (other: string): boolean => covers(other, script, scripts) && !covers(script, other, scripts);
  if (role.kind !== 'test' && earlier.some(isDoneEarlier)) return [];
  const verb = script === 'test' && name !== 'bun' ? 'test' : `run ${script}`;
  return [{ kind: role.kind, folder, command: `${program} ${verb}` }];
}

function workspaceChecks(root: Package, members: Package[], role: Role, manager: PackageManager): Checks {
  const oneByOne = members.flatMap((member) => ownCheck(member, role, manager));
  const script = members.map((member) => scriptFor(role, member.scripts)).find(Boolean);
  if (!script || oneByOne.length === 0) return [];
  const allAgree = members.every(
    ({ scripts }) => scriptFor(role, scripts) === (Object.hasOwn(scripts, script) ? script : undefined),
  );
  const together = (args: string): Checks => [
    { kind: role.kind, folder: root.folder, command: `${manager.program} ${args}` },
  ];
  if (allAgree && manager.name === 'pnpm') return together(`--recursive --no-bail run ${script}`);
  // npm takes the packages in the order listed, which may not be the order in which they can be built.
  if (allAgree && manager.name === 'npm' && role.kind !== 'build') {
    return together(`run ${script} --workspaces --if-present`);
  }
  return oneByOne;
}
