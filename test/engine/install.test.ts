import assert from 'node:assert/strict';
import { cpSync, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { condaPackage } from '../../scripts/conda.mjs';
import { programsOnPath } from '../../src/system/environment.ts';
import { npmAccess } from '../rig/home.ts';
import { tries } from '../rig/scripts.ts';
import { scenario, type World } from '../rig/world.ts';

const ROOT = resolve(import.meta.dirname, '../..');

describe('the CLI, installed outside its checkout', () => {
  scenario('runs a goal from the tarball of npm pack', async (w) => {
    w.project();
    const { stdout } = await npm(w, ['pack', '--json', ROOT]);
    const [{ filename, files }] = JSON.parse(stdout);
    const strays = files.filter(({ path }) => !/^(dist\/[^/]+|package\.json|LICENSE|[A-Z]+\.md)$/.test(path));
    assert.deepEqual(strays, []);

    await installAndRun(w, join(w.root, filename));
  });

  scenario('runs a goal from a git URL', async (w) => {
    w.project();
    // A repository of the files as they are now, committed or not.
    const source = join(w.root, 'source');
    const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
      cwd: ROOT,
    });
    const paths = stdout.split('\0').filter((path) => path !== '' && existsSync(join(ROOT, path)));
    for (const path of paths) cpSync(join(ROOT, path), join(source, path));
    for (const args of [['init'], ['add', '--all'], ['commit', '--message=Source']]) w.git('-C', source, ...args);

    await installAndRun(w, `git+${pathToFileURL(source).href}`);
  });
});

describe('the CLI, started with Bun', () => {
  let bun;
  before(async function () {
    if (process.platform === 'win32') this.skip();
    this.timeout(120_000);
    // CI must have it. Elsewhere there may be no micromamba to fetch it with.
    const missing = (error) => (process.env.CI ? Promise.reject(error) : this.skip());
    bun = programsOnPath('bun')[0] ?? join(await condaPackage('bun', '1.3').catch(missing), 'bin/bun');
  });

  scenario('runs the SDK on Node', async (w) => {
    w.project();
    w.command[0] = bun;
    const results = tries(w, (turn) => turn.shell('ps -o args= -p $PPID'));
    w.assertComplete(await w.goal(), 'verified');
    assert.match(JSON.stringify(results), /node --no-warnings \S+sdk-process\.cjs/);
  });
});

async function installAndRun(w: World, source: string) {
  const prefix = join(w.root, 'global');
  await npm(w, ['install', '--global', `--prefix=${prefix}`, source]);
  w.command =
    process.platform === 'win32'
      ? [process.execPath, join(prefix, 'node_modules/loop-cursor/dist/cli.js')]
      : [join(prefix, 'bin/loop-cursor')];
  w.assertComplete(await w.goal(), 'verified');
  // Rules load only if the SDK's package for this platform was installed too.
  assert.ok(w.calls.every((call) => call.rules.length > 0));
}

function npm(w: World, args: string[]) {
  return execa('npm', args, { cwd: w.root, env: { ...w.env, ...npmAccess() }, extendEnv: false });
}
