import { basename } from 'node:path';
import { foldersBelow, foldersUpTo } from './folders.ts';
import { cargo, dotnet, go, gradle, maven } from './toolchains/compiled.ts';
import { make } from './toolchains/make.ts';
import { node } from './toolchains/node.ts';
import { python } from './toolchains/python.ts';
import type { Place, Project, Toolchain } from './toolchains/toolchain.ts';

const TOOLCHAINS: Toolchain[] = [node, python, cargo, go, maven, gradle, dotnet];
const NOT_THE_PRODUCT = /^(docs?|examples?|samples?|demos?|templates?|fixtures?|tests?|bench\w*|scripts|third.party)$/i;
const MAX_SUBPROJECTS = 8;

/**
 * What there is to set up and check from `cwd`: its own project; failing that, those directly below it, such as
 * `backend` and `frontend`; failing that, the nearest one above.
 */
export function findProject(cwd: string, top: string): Project {
  const at = (folder: string): Project => projectAt({ folder, cwd, top });
  const hasChecks = (project: Project): boolean => project.checks.length > 0;
  const own = at(cwd);
  if (hasChecks(own)) return own;
  const below = foldersBelow(cwd, 1)
    .filter((folder) => !NOT_THE_PRODUCT.test(basename(folder)))
    .map(at)
    .filter(hasChecks);
  if (below.length > 0 && below.length <= MAX_SUBPROJECTS) return merge([own, ...below]);
  if (own.setup.length > 0) return own;
  const above = foldersUpTo(cwd, top).slice(1).map(at);
  return above.find((project) => hasChecks(project) || project.setup.length > 0) ?? own;
}

function projectAt(place: Place): Project {
  const project = merge(TOOLCHAINS.flatMap((toolchain) => toolchain(place) ?? []));
  // A Makefile beside a manifest mostly calls the same tools, so it only fills in where they find no tests.
  const kinds = project.checks.map((check) => check.kind);
  if (kinds.includes('test')) return project;
  const targets = make(place)?.checks.filter((check) => !kinds.includes(check.kind)) ?? [];
  return merge([project, { setup: [], checks: targets }]);
}

function merge(projects: Project[]): Project {
  return { setup: projects.flatMap(({ setup }) => setup), checks: projects.flatMap(({ checks }) => checks) };
}
