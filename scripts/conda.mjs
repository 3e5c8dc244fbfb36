// Plain JavaScript, since the launcher uses it to get the Node that runs TypeScript.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/**
 * The prefix in this user's cache that holds a package of conda-forge, which micromamba installs the first time.
 * @param {string} name
 * @param {string} version
 * @returns {Promise<string>}
 */
export async function condaPackage(name, version) {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'loop-cursor-dev', name);
  // A package is recorded only once it and all that it needs are in place.
  const records = join(prefix, 'conda-meta');
  if (existsSync(records) && readdirSync(records).some((file) => file.startsWith(`${name}-${version}`))) return prefix;

  const micromamba = process.env.MAMBA_EXE ?? 'micromamba';
  await promisify(execFile)(micromamba, ['--version']).catch((cause) => {
    throw new Error(`micromamba, which would fetch ${name} ${version}, is not installed.`, { cause });
  });
  console.error(`Fetching ${name} ${version} from conda-forge into ${prefix}`);
  rmSync(prefix, { recursive: true, force: true });
  const source = ['--override-channels', '--channel', 'conda-forge', `${name}=${version}`];
  await promisify(execFile)(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source]);
  return prefix;
}
