import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { findEntries } from './contents.ts';
import { entryAt, removeAll } from './disk.ts';
import type { Git } from './git.ts';
import { SUBMODULE_MODE } from './index-file.ts';

/** Git waits for ever on a server that has stopped sending. */
const STALL_LIMIT = ['http.lowSpeedLimit=1', 'http.lowSpeedTime=60'];

/**
 * Checks out the submodules of HEAD in the folder where `git` runs, at every depth, and returns those that could not
 * be had. `userFolder` is the user's checkout of the same project. Nothing is initialised: that writes the shared config.
 */
export async function checkOutSubmodules(git: Git, userFolder: string, pristine: boolean): Promise<string[]> {
  const missing: string[] = [];
  for (const submodule of await listSubmodules(git)) {
    const local = join(userFolder, submodule.path);
    const hasLocal = existsSync(join(local, '.git'));
    if (submodule.isOptional && !hasLocal) continue;
    const sources = hasLocal ? [[`submodule.${submodule.name}.url=${local}`, 'protocol.file.allow=always'], []] : [[]];
    if (!(await update(git, submodule, sources))) {
      missing.push(submodule.path);
      continue;
    }
    const inside = git.with({ folder: join(git.folder, submodule.path) });
    if (pristine) await inside.run(['clean', '-ffdxq']);
    missing.push(...(await checkOutSubmodules(inside, local, pristine)).map((path) => `${submodule.path}/${path}`));
  }
  return missing;
}

/** The submodules in which a tracked file has an uncommitted edit. */
export async function editedSubmodules(git: Git): Promise<string[]> {
  const edited: string[] = [];
  for (const { path } of await listSubmodules(git)) {
    if (!entryAt(git.folder, `${path}/.git`)) continue;
    const { stdout } = await git.with({ folder: join(git.folder, path) }).attempt(['status', '--porcelain', '-uno']);
    if (stdout) edited.push(path);
  }
  return edited;
}

interface Submodule {
  name: string;
  path: string;
  /** The project says `update = none`. */
  isOptional: boolean;
}

export async function listSubmodules(git: Git): Promise<Submodule[]> {
  if (!entryAt(git.folder, '.gitmodules')?.isFile()) return [];
  const { stdout } = await git.attempt(['config', '--file', '.gitmodules', '--list', '-z']);
  const rows = stdout.split('\0');
  const declared = rows.flatMap((row) => {
    const [, name, path] = /^submodule\.(.+)\.path\n([^]+)$/.exec(row) ?? [];
    const leadsOut = [name, path].some((part) => /(^|[/\\])\.\.([/\\]|$)|^[/\\]/.test(part ?? ''));
    return name && path && !leadsOut
      ? [{ name, path, isOptional: rows.includes(`submodule.${name}.update\nnone`) }]
      : [];
  });
  const entries = await findEntries(
    git,
    'HEAD',
    declared.map(({ path }) => path),
  );
  return declared.filter(({ path }) => entries.some((entry) => entry.path === path && entry.mode === SUBMODULE_MODE));
}

/** Tries each source in turn. A clone that fails may be half-made, or lack the commit, so the next try starts afresh. */
async function update(git: Git, { name, path }: Submodule, sources: string[][]): Promise<boolean> {
  const clone = join(await git.run(['rev-parse', '--absolute-git-dir']), 'modules', name);
  for (const source of existsSync(clone) ? [...sources.slice(0, 1), ...sources] : sources) {
    const configured = git.with({ config: [`submodule.${name}.active=true`, ...STALL_LIMIT, ...source] });
    const { ok } = await configured.attempt(['submodule', 'update', '--checkout', '--force', '--', path]);
    if (ok && entryAt(git.folder, `${path}/.git`)) return true;
    await removeAll(clone);
    if (!entryAt(git.folder, path)) continue;
    await removeAll(join(git.folder, path));
    await mkdir(join(git.folder, path));
  }
  return false;
}
