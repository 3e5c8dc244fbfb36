import { cpSync, existsSync, globSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import manifest from '../package.json' with { type: 'json' };
import { build, ROOT, run } from './project.ts';

/** The platforms for which the SDK has a package. */
export const TARGETS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64', 'win32-x64'];
const MAX_BYTES = 10_000_000;

/** Builds the extension for one platform into `folder`, and returns the file. */
export async function buildVsix(target: string, folder: string): Promise<string> {
  if (!TARGETS.includes(target))
    throw new Error(`The SDK does not run on ${target}. It runs on ${TARGETS.join(', ')}.`);
  if (process.platform === 'win32' && target !== thisTarget()) {
    throw new Error(`Build ${target} on macOS or Linux: Windows cannot mark the SDK's programs as executable.`);
  }
  const file = resolve(folder, `${manifest.name}-${target}-${manifest.version}.vsix`);
  const scratch = mkdtempSync(join(tmpdir(), 'loop-vsix-'));
  try {
    const stage = join(scratch, 'extension');
    await stageExtension(stage);
    stageSdk(await modulesFor(target, scratch), join(stage, 'dist/node_modules'), target);
    mkdirSync(folder, { recursive: true });
    await createVSIX({
      cwd: stage,
      packagePath: file,
      target,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  const { size } = statSync(file);
  if (size >= MAX_BYTES) throw new Error(`${file} has ${size} bytes, and must stay under ${MAX_BYTES}.`);
  return file;
}

export function thisTarget(): string {
  return `${process.platform}-${process.arch}`;
}

/** What .vscodeignore lets through, with a build of its own. */
async function stageExtension(stage: string): Promise<void> {
  const listed = await listFiles({ cwd: ROOT, packageManager: PackageManager.None });
  copy(['.vscodeignore', ...listed.filter((path) => !path.startsWith('dist/'))], ROOT, stage);
  // These are for npm, and vsce refuses `files` beside a .vscodeignore.
  const forEditor = { ...manifest, files: undefined, scripts: undefined, devDependencies: undefined };
  writeFileSync(join(stage, 'package.json'), JSON.stringify(forEditor, null, 2));
  await build(join(stage, 'dist'));
}

/** Only what `require('@cursor/sdk')` loads, and the licences. */
function stageSdk(from: string, to: string, target: string): void {
  const platformPackage = `@cursor/sdk-${target}`;
  const patterns = [
    '{@cursor/sdk,zod}/{package.json,LICENSE*}',
    '@cursor/sdk/dist/cjs/{*.js,*.LICENSE.txt,package.json}',
    'zod/**/*.cjs',
  ];
  copy([platformPackage, ...globSync(patterns, { cwd: from })], from, to);
}

/** A node_modules that holds the SDK's package for `target`, at the version that is locked. */
async function modulesFor(target: string, scratch: string): Promise<string> {
  if (existsSync(join(ROOT, 'node_modules/@cursor', `sdk-${target}`))) return join(ROOT, 'node_modules');
  const [os, cpu] = target.split('-');
  copy(['package.json', 'package-lock.json'], ROOT, scratch);
  const flags = ['--omit=dev', '--ignore-scripts', '--prefer-offline', `--os=${os}`, `--cpu=${cpu}`];
  await run('npm', ['ci', `--prefix=${scratch}`, ...flags], { cwd: scratch });
  return join(scratch, 'node_modules');
}

function copy(paths: string[], from: string, to: string): void {
  for (const path of paths) cpSync(join(from, path), join(to, path), { recursive: true });
}
