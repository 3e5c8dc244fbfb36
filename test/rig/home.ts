import { execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const GIT_CONFIG = '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n';
/** What Windows programs cannot start without. */
const INHERITED = ['SystemRoot', 'SystemDrive', 'ComSpec', 'PATHEXT', 'ProgramFiles', 'ProgramFiles(x86)', 'WINDIR'];
/** Version managers find their programs through the home folder, unless they are told where to look. */
const TOOLCHAINS = { RUSTUP_HOME: '.rustup', PYENV_ROOT: '.pyenv', ASDF_DATA_DIR: '.asdf', VOLTA_HOME: '.volta' };
const NETWORK_VARIABLE =
  /^((npm_config_)?(https?_|no_?)?proxy|npm_config_registry|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

/** Makes `home` and `tmp` in `root`, and returns the whole environment of a user who has nothing but those. */
export function throwAwayHome(root: string): Record<string, string> {
  const home = join(root, 'home');
  const tmp = join(root, 'tmp');
  for (const folder of [home, tmp]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(home, '.gitconfig'), GIT_CONFIG);

  const toolchains = Object.entries(TOOLCHAINS).map(
    ([name, folder]) => [name, process.env[name] ?? join(homedir(), folder)] as const,
  );
  // npm puts this project's own tools on PATH, which a user would not have.
  const path = (process.env.PATH ?? '').split(delimiter).filter((folder) => !/node_modules.\.bin$/.test(folder));
  const windows = {
    ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name] ?? ''])),
    USERPROFILE: home,
    APPDATA: join(home, 'AppData', 'Roaming'),
    LOCALAPPDATA: join(home, 'AppData', 'Local'),
    TEMP: tmp,
    TMP: tmp,
  };
  return {
    ...Object.fromEntries(toolchains),
    ...(process.platform === 'win32' ? windows : { SHELL: '/bin/bash' }),
    PATH: [dirname(process.execPath), ...path].join(delimiter),
    HOME: home,
    TMPDIR: tmp,
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
}

/** What npm needs from the real user to install packages: their cache, their registry and the way to it. */
export function npmAccess(): Record<string, string> {
  const setting = (name: string): string => execSync(`npm config get ${name}`, { encoding: 'utf8' }).trim();
  const network = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLE.test(name));
  return {
    ...Object.fromEntries(network),
    npm_config_cache: setting('cache'),
    npm_config_userconfig: setting('userconfig'),
    npm_config_offline: 'false',
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  };
}
