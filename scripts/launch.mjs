// `node scripts/launch.mjs [SCRIPT.ts [ARGS]]` gets a fresh clone ready, on any Node, and then runs the script.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { condaPackage } from './conda.mjs';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const windows = process.platform === 'win32';
const nodeName = windows ? 'node.exe' : 'node';

const folders = process.env.PATH.split(delimiter).filter(Boolean);
const node =
  [process.execPath, ...folders.map((folder) => join(folder, nodeName))].find(isRecent) ?? (await fetchNode());
process.env.PATH = dirname(node) + delimiter + process.env.PATH;

// Ctrl+C reaches the child too, which may have something to clean up.
process.on('SIGINT', () => {});
if (!isInstalled()) run('npm ci --ignore-scripts', [], { shell: true });
if (process.argv.length > 2) run(node, process.argv.slice(2));

/** Node runs TypeScript by itself from 22.18 on. */
function isRecent(program) {
  return existsSync(program) && spawnSync(program, ['-e', 'process.exit(+!process.features.typescript)']).status === 0;
}

async function fetchNode() {
  try {
    return join(await condaPackage('nodejs', '22'), windows ? '' : 'bin', nodeName);
  } catch (error) {
    console.error(`This needs Node.js 22.18 or later, and found ${process.version}. ${error.message}`);
    console.error('Install a current Node.js from https://nodejs.org, then run the command again.');
    process.exit(1);
  }
}

/** Optional packages for this platform count too: on an old Node, npm leaves some out without a word. */
function isInstalled() {
  const read = (path) => (existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), 'utf8')) : {});
  const isForHere = ({ os, cpu = [process.arch], libc = ['glibc'] }) =>
    os?.includes(process.platform) && cpu.includes(process.arch) && libc.includes('glibc');
  return Object.entries(read('package-lock.json').packages)
    .filter(([path, locked]) => path !== '' && (!locked.optional || isForHere(locked)))
    .every(([path, locked]) => read(join(path, 'package.json')).version === locked.version);
}

function run(program, args, options) {
  const { status } = spawnSync(program, args, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
}
