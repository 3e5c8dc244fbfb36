import { join } from 'node:path';
import { isProgram } from '../../system/environment.ts';
import { readIfPresent } from '../../system/files.ts';
import { gitPath } from '../../system/paths.ts';
import { quote } from '../../system/shell.ts';
import { filesIn, foldersUpTo, holds } from '../folders.ts';
import type { Place, Project } from './toolchain.ts';

// These tools fetch and compile what their tests need, so they have no setup and no separate build.

export function cargo({ folder }: Place): Project | undefined {
  return holds(folder, 'Cargo.toml') ? testedBy(folder, 'cargo test --workspace --no-fail-fast') : undefined;
}

export function go({ folder }: Place): Project | undefined {
  const work = readIfPresent(join(folder, 'go.work'))?.replace(/\/\/.*/g, '') ?? '';
  const used = [...work.matchAll(/^\s*use\s*(?:\(([^)]*)\)|(.*))/gm)]
    .flatMap(([, block, single]) => (block ?? single ?? '').match(/[^\s"]+/g) ?? [])
    .map((module) => gitPath(folder, join(folder, module)))
    .filter((module) => !module.startsWith('..'));
  const modules = used.length === 0 && holds(folder, 'go.mod') ? [''] : used;
  if (modules.length === 0) return undefined;
  const packages = modules.map((module) => quote(module === '' ? './...' : `./${module}/...`)).join(' ');
  return testedBy(folder, `go test ${packages}`);
}

export function maven({ folder, top }: Place): Project | undefined {
  if (!holds(folder, 'pom.xml')) return undefined;
  const hasModules = (above: string): boolean => /<modules>/.test(readIfPresent(join(above, 'pom.xml')) ?? '');
  const root = foldersUpTo(folder, top).findLast(hasModules) ?? folder;
  const module = root === folder ? '' : ` -pl ${quote(gitPath(root, folder))} -am`;
  return testedBy(root, `${wrapper('mvnw', root, top) ?? 'mvn'} -B --fail-at-end${module} test`);
}

export function gradle({ folder, top }: Place): Project | undefined {
  if (filesIn(folder, /^(build|settings)\.gradle(\.kts)?$/).length === 0) return undefined;
  // Without `cleanTest`, Gradle skips the tests that it has run before.
  return testedBy(folder, `${wrapper('gradlew', folder, top) ?? 'gradle'} --no-daemon --continue cleanTest test`);
}

export function dotnet({ folder }: Place): Project | undefined {
  const [file] = [...filesIn(folder, /\.slnx?$/), ...filesIn(folder, /\.(cs|fs|vb)proj$/)];
  if (!file) return undefined;
  // `dotnet test` succeeds without a word where there are no tests.
  const kind = /test|spec/i.test(readIfPresent(join(folder, file)) ?? '') ? 'test' : 'build';
  return { setup: [], checks: [{ kind, folder, command: `dotnet ${kind} ${quote(file)}` }] };
}

function testedBy(folder: string, command: string): Project {
  return { setup: [], checks: [{ kind: 'test', folder, command }] };
}

function wrapper(name: string, folder: string, top: string): string | undefined {
  const home = foldersUpTo(folder, top).find((above) => holds(above, name));
  if (!home) return undefined;
  const path = home === folder ? `./${name}` : gitPath(folder, join(home, name));
  return isProgram(join(home, name)) ? path : `bash ${path}`;
}
