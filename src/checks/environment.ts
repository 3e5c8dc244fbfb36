import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { unique } from '../core/text.ts';
import { readIfPresent } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';
import { foldersUpTo } from './folders.ts';
import { importRoots, VENV_BIN } from './toolchains/python.ts';
import { belongsToOneProject } from './toolchains/toolchain.ts';

/** Changes to Loop's own environment. An `undefined` removes a variable. */
export type Environment = Record<string, string | undefined>;

export interface Checkouts {
  /** Where commands start, in Loop's checkout. */
  cwd: string;
  /** The top of Loop's checkout. */
  top: string;
  userCheckout: string;
}

/** An activated environment, a shared build folder, and what an `npm run` that started Loop left behind. */
const BORROWED = new RegExp(
  `^(${[
    'VIRTUAL_ENV\\w*|CONDA_(PREFIX|DEFAULT_ENV)|UV_PROJECT(_ENVIRONMENT)?|(POETRY|PIPENV)_ACTIVE|PIPENV_PIPFILE',
    'CARGO_(BUILD_)?TARGET_DIR|GOWORK',
    'npm_(lifecycle_\\w+|package_\\w+|command|execpath|node_execpath)|INIT_CWD|PROJECT_CWD|PNPM_SCRIPT_SRC_DIR',
    'npm_config_(local_prefix|user_agent|workspaces?|call|package|loglevel|if_present)',
  ].join('|')})$`,
);

/** Makes a shell in Loop's checkout use that checkout's own code and tools, and nothing built in the user's. */
export function projectEnvironment({ cwd, top, userCheckout }: Checkouts): Environment {
  // Where the home folder is itself the repository, it holds the user's tools as well.
  const isUsers = (path: string): boolean =>
    isAbsolute(path) && isWithin(userCheckout, path) && !isWithin(top, path) && !isWithin(userCheckout, homedir());
  const inherited = (name: string): string[] =>
    (process.env[name] ?? '')
      .split(delimiter)
      .filter((path) => path !== '')
      .map((path) => (isUsers(path) ? join(top, relative(userCheckout, path)) : path));
  const pathList = (paths: string[]): string | undefined => unique(paths).join(delimiter) || undefined;
  const ownBins = foldersUpTo(cwd, top).flatMap((folder) =>
    [`.venv/${VENV_BIN}`, `venv/${VENV_BIN}`, 'node_modules/.bin'].map((bin) => join(folder, bin)),
  );
  const borrowed = Object.keys(process.env).filter((name) => BORROWED.test(name));

  return {
    ...Object.fromEntries(borrowed.map((name) => [name, undefined])),
    ...(process.env.NODE_ENV === 'production' && { NODE_ENV: undefined }),
    ...(process.env.NODE_OPTIONS?.includes(userCheckout) && { NODE_OPTIONS: undefined }),
    PATH: pathList([...ownBins, ...inherited('PATH').filter((bin) => !belongsToOneProject(bin))]),
    NODE_PATH: pathList(inherited('NODE_PATH')),
    PYTHONPATH: pathList([...importRoots({ folder: cwd, cwd, top }), ...inherited('PYTHONPATH')]),
    // Bytecode is checked against its source to the second, so a quick edit of the same length would go unseen.
    PYTHONDONTWRITEBYTECODE: '1',
    POETRY_VIRTUALENVS_CREATE: 'true',
    POETRY_VIRTUALENVS_IN_PROJECT: 'true',
    PIPENV_VENV_IN_PROJECT: '1',
    COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
    COREPACK_ENABLE_AUTO_PIN: '0',
    // An install would otherwise set up git hooks, which the worktree shares with the user.
    HUSKY: '0',
    SKIP_INSTALL_SIMPLE_GIT_HOOKS: '1',
    GOFLAGS: `-count=1 ${process.env.GOFLAGS ?? savedGoFlags()}`.trim(),
  };
}

/** What `go env -w` saved, which the variable would otherwise hide. */
function savedGoFlags(): string {
  const usual = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
  const folder = process.env.APPDATA ?? process.env.XDG_CONFIG_HOME ?? join(homedir(), usual);
  return /^GOFLAGS=(.*)/m.exec(readIfPresent(process.env.GOENV ?? join(folder, 'go', 'env')) ?? '')?.[1] ?? '';
}
