import { globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { downloadAndUnzipVSCode, runTests } from '@vscode/test-electron';
import { build, type Plugin } from 'esbuild';
import { messageOf } from '../../../src/core/errors.ts';
import { codeServerPrefix } from '../workbench/code-server.ts';
import { World } from '../world.ts';

const ROOT = resolve(import.meta.dirname, '../../..');

/**
 * Runs test/editor/host in an extension host: desktop VS Code's if `desktop` names it, else code-server's. The editor
 * has the shop project open, in a world whose scripted model is honest.
 */
export async function runHostSuite(desktop: string | undefined, env: Record<string, string>): Promise<void> {
  const extensionTestsPath = await bundleSuite();
  const world = await World.open();
  try {
    world.project();
    await runTests({
      vscodeExecutablePath: desktop ?? join(import.meta.dirname, 'launcher.ts'),
      extensionDevelopmentPath: ROOT,
      extensionTestsPath,
      launchArgs: [
        world.repo,
        `--user-data-dir=${join(world.root, 'editor')}`,
        '--disable-extensions',
        '--use-inmemory-secretstorage',
      ],
      extensionTestsEnv: {
        ...world.env,
        ...env,
        CODE_SERVER_PREFIX: desktop ? undefined : await codeServerPrefix(),
        // An editor's terminal may have set it, and VS Code would then start as plain Node.
        ELECTRON_RUN_AS_NODE: undefined,
      },
    });
  } finally {
    await world.close();
  }
}

/** Undefined where desktop VS Code has no screen, or cannot be downloaded. */
export async function findDesktopEditor(): Promise<string | undefined> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return undefined;
  return downloadAndUnzipVSCode({ timeout: 5000 }).catch((error: unknown) => {
    console.log(`Desktop VS Code cannot be had: ${messageOf(error)}`);
    return undefined;
  });
}

/** An extension host runs no TypeScript. The bundle lies inside the extension, and so gets the extension's own API. */
async function bundleSuite(): Promise<string> {
  const files = globSync('test/editor/host/**/*.test.ts', { cwd: ROOT }).sort();
  const imports = files.map((file) => `await import(${JSON.stringify(join(ROOT, file))});`).join('\n');
  const outfile = join(ROOT, '.vscode-test/host-suite.mjs');
  await build({
    stdin: {
      contents: `import { runSuite } from './suite.ts';
        export const run = () => runSuite(async () => { ${imports} });`,
      resolveDir: import.meta.dirname,
    },
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    packages: 'external',
    loader: { '.md': 'text' },
    plugins: [keepOwnFolder],
  });
  return outfile;
}

/** Test code finds its files from where its source lies. */
const keepOwnFolder: Plugin = {
  name: 'keep-own-folder',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replaceAll('import.meta.dirname', () => JSON.stringify(dirname(path))),
      loader: 'ts',
    }));
  },
};
