import { join, resolve } from 'node:path';
import { execa } from 'execa';

export const ROOT = resolve(import.meta.dirname, '..');

/** Runs a program at the project's root, in sight of the user. The project's own tools are on its PATH. */
export const run = execa({ cwd: ROOT, preferLocal: true, localDir: ROOT, stdio: 'inherit' });

export async function build(folder = join(ROOT, 'dist')): Promise<void> {
  await run(process.execPath, ['esbuild.mjs', folder]);
}
