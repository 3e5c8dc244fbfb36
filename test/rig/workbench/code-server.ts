import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { condaPackage } from '../../../scripts/conda.mjs';
import { endGroup } from '../process-group.ts';

export interface CodeServerOptions {
  /** The workspace folder to open. */
  folder: string;
  /** Installed before the server starts. */
  vsix?: string;
  /** Reaches the extension host. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** User settings. */
  settings?: object;
  /** As VS Code's `--extensionDevelopmentPath` and `--extensionTestsPath`. */
  developmentPath?: string;
  testsPath?: string;
  /** Leaves Workspace Trust on. */
  askTrust?: boolean;
  serverArgs?: string[];
}

export interface CodeServer {
  /** Opens the folder. */
  url: string;
  /** Holds the user's data and extensions, until `stop`. */
  dir: string;
  serverLog: () => string;
  stop: () => Promise<void>;
}

/** An editor that shows nothing of its own and never reaches for the network. */
const QUIET_SETTINGS = {
  'workbench.colorTheme': 'Dark Modern',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'git.openRepositoryInParentFolders': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.enableExperiments': false,
  'workbench.settings.enableNaturalLanguageSearch': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'typescript.disableAutomaticTypeAcquisition': true,
};

const START_TIMEOUT_MS = 60_000;

/** VS Code as a server on loopback. */
export async function startCodeServer(options: CodeServerOptions): Promise<CodeServer> {
  const prefix = await codeServerPrefix();
  const dir = mkdtempSync(join(tmpdir(), 'workbench-'));
  writeUserSettings(join(dir, 'data'), options.settings);
  writeFileSync(join(dir, 'config.yaml'), 'auth: none\n');

  // Not bin/code-server: that wrapper splits arguments at spaces and takes whichever Node is on PATH.
  const node = join(prefix, 'bin/node');
  const args = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    `--config=${join(dir, 'config.yaml')}`,
    `--user-data-dir=${join(dir, 'data')}`,
    `--extensions-dir=${join(dir, 'extensions')}`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  const env = {
    ...process.env,
    // code-server would obey the first two, and with the third hand over to the editor that started it.
    PORT: undefined,
    CODE_SERVER_HOST: undefined,
    VSCODE_IPC_HOOK_CLI: undefined,
    XDG_DATA_HOME: dir,
    XDG_CONFIG_HOME: dir,
    EXTENSIONS_GALLERY: '{}',
    ...options.env,
  };
  if (options.vsix) await promisify(execFile)(node, [...args, '--install-extension', resolve(options.vsix)], { env });

  args.push('--bind-addr=127.0.0.1:0', '--disable-proxy', '--disable-getting-started-override');
  if (!options.askTrust) args.push('--disable-workspace-trust');
  const server = spawn(node, [...args, ...(options.serverArgs ?? [])], { env, detached: true, stdio: 'pipe' });
  const exited = new Promise((done) => server.once('exit', done).once('error', done));
  let log = '';
  for (const pipe of [server.stdout, server.stderr]) pipe.setEncoding('utf8').on('data', (text) => (log += text));

  // The server's process group holds the extension hosts too.
  const end = (): void => endGroup(server);
  process.once('exit', end);
  async function stop(): Promise<void> {
    if (process.listeners('exit').includes(end)) end();
    process.off('exit', end);
    await exited;
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  }

  const host = await Promise.race([listening(server, () => log), exited.then(() => undefined)]);
  if (host) return { url: workbenchUrl(host, options), dir, serverLog: () => log, stop };
  await stop();
  throw new Error(`code-server did not start:\n${log}`);
}

/** `CODE_SERVER_PREFIX` names an install of conda-forge's code-server to use in place of the cached one. */
export async function codeServerPrefix(): Promise<string> {
  if (process.platform === 'win32') throw new Error('code-server has no build for Windows.');
  return process.env.CODE_SERVER_PREFIX ?? condaPackage('code-server', '4.114.0');
}

export function writeUserSettings(userData: string, settings?: object): void {
  mkdirSync(join(userData, 'User'), { recursive: true });
  writeFileSync(join(userData, 'User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
}

function listening(server: ChildProcess, log: () => string): Promise<string | undefined> {
  return new Promise((done) => {
    setTimeout(() => done(undefined), START_TIMEOUT_MS).unref();
    server.stdout?.on('data', () => {
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)\//.exec(log())?.[1];
      if (host) done(host);
    });
  });
}

function workbenchUrl(host: string, { folder, developmentPath, testsPath }: CodeServerOptions): string {
  const url = new URL(`http://${host}/`);
  url.searchParams.set('folder', resolve(folder));
  const payload = Object.entries({ extensionDevelopmentPath: developmentPath, extensionTestsPath: testsPath }).flatMap(
    ([key, path]) => (path ? [[key, `vscode-remote://${host}${encodeURI(resolve(path))}`]] : []),
  );
  if (payload.length > 0) url.searchParams.set('payload', JSON.stringify(payload));
  return url.href;
}
