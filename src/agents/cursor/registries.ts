import { exec } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isDependencyFile } from '../../core/dependency-files.ts';
import { unique } from '../../core/text.ts';
import { childEnvironment } from '../../system/environment.ts';
import { namesIn, readIfPresent } from '../../system/files.ts';

const CONFIGURATION =
  /^(bunfig\.toml|uv\.toml|nuget\.config|config\.toml|settings\.xml|(gradle|maven)-wrapper\.properties)$/i;
const CONFIGURATION_FOLDERS = ['.', '.cargo', '.m2', '.mvn/wrapper', 'gradle/wrapper'];
/** Where packages come from, as against the home pages and funding links that the same files hold. */
const SOURCE =
  /(?:resolved|tarball|registry|index|source|remote|\burl ?[=(]|distributionUrl|<add |<(?:\w*repository|mirror)>[^]{0,300}?<url>|"dl")[^\n,]{0,100}?https?\\?:\/\/[^\s"'<]+/gi;
const SOURCE_VARIABLE = /registry|index|^GOPROXY$/i;
/** In an address, or alone on a line. */
const HOST = /(?:https?\\?:\/\/(?:[^\s/]*@)?|^(?=[\w.-]+$))([a-z\d-]+(?:\.[a-z\d-]+)+)/gim;

/** Each prints the addresses that a package manager uses on this machine. */
const QUESTIONS = [
  'npm config get registry',
  'yarn config get registry',
  'go env GOPROXY GOSUMDB',
  'gem sources',
  'pip3 config list',
  // pip's defaults are in no file, and it downloads from another host than it searches.
  'python3 -I -c "from pip._internal.models.index import PyPI as p; print(p.url); print(p.file_storage_domain)"',
];

let answers: Promise<string[]> | undefined;

/** The hosts that packages come from, by the lockfiles and configuration in `folders` and the user's own tools. */
export async function findRegistries(folders: string[]): Promise<string[]> {
  const variables = Object.entries(process.env).flatMap(([name, value = '']) =>
    SOURCE_VARIABLE.test(name) ? value : [],
  );
  const files = [...unique([...folders, homedir()]).flatMap(filesOfPackageManagers), ...cargoIndexes()];
  const named = files.flatMap((file) => orNone(() => readIfPresent(file)?.match(SOURCE) ?? []));
  const texts = [...named, ...variables, ...(await (answers ??= Promise.all(QUESTIONS.map(ask))))];
  return unique([...texts.join('\n').matchAll(HOST)].map(([, host = '']) => host.toLowerCase()));
}

function filesOfPackageManagers(top: string): string[] {
  return CONFIGURATION_FOLDERS.map((below) => join(top, below)).flatMap((folder) =>
    orNone(() => namesIn(folder))
      .filter((name) => isDependencyFile(name) || CONFIGURATION.test(name))
      .map((name) => join(folder, name)),
  );
}

/** Cargo keeps each registry's description of itself. */
function cargoIndexes(): string[] {
  const folder = join(process.env.CARGO_HOME ?? join(homedir(), '.cargo'), 'registry', 'index');
  return orNone(() => namesIn(folder)).map((name) => join(folder, name, 'config.json'));
}

/** What Loop may not read names no registry. */
function orNone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** Away from the project, whose own configuration could make a package manager run or download a program. */
function ask(command: string): Promise<string> {
  const env = childEnvironment({ COREPACK_ENABLE_NETWORK: '0', npm_config_update_notifier: 'false' });
  return promisify(exec)(command, { cwd: homedir(), env, timeout: 10_000, windowsHide: true }).then(
    ({ stdout }) => stdout,
    () => '',
  );
}
