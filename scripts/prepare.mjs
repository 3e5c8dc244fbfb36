// npm runs this before it packs Loop, and so in the temporary clone of an install from git.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, readFileSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

// For `npm install --global git+URL`, npm passes --global on to the install that should equip the clone. So the clone
// gets no packages, and Loop's global folder, with the dependencies already in it, gives way to a link to the clone.
const isGlobal = process.env.npm_config_global === 'true' || process.env.npm_config_location === 'global';
if (isGlobal && process.env._PACOTE_NO_PREPARE_) {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const installed = join(execSync('npm root --global', { encoding: 'utf8' }).trim(), packages[''].name);
  const isLinked =
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(installed) === realpathSync('.');
  if (isLinked) unlinkSync(installed);
  execSync('npm ci --global=false --location=project --prefix=. --include=dev --ignore-scripts', { stdio: 'inherit' });
  const dependencies = Object.keys(packages).filter((path) => path !== '' && !packages[path].dev && existsSync(path));
  if (isLinked) for (const path of dependencies) cpSync(path, join(installed, path), { recursive: true });
}

await import('../esbuild.mjs');
